"""Rounds of power cuts, of sleep racing with messages, and of more runs than places."""

import bisect
import collections
import json
import time
import uuid

from tests.support.agents import install_agents
from tests.support.disk import TEARS, tear
from tests.support.journals import journalled_prompts
from tests.support.scripts import bash, script
from tests.support.tab import RefusedError
from tests.support.transcripts import stored_prompts
from tests.support.waiting import until

KINDS = ("power_cut", "race", "crowd")
PLACES = 2
_RUNS = 4
# A run is then archived, so that its whole thread still fits in one window.
_MESSAGES_A_RUN = 12


class Ledger:
    """One service, and all that it has been told and has acknowledged."""

    def __init__(self, instance, agent="claude"):
        self.instance = instance if agent == "claude" else install_agents(instance)
        self.agent = agent
        # The ids of each run's messages, in the order in which they were sent.
        self.messages = collections.defaultdict(list)
        self.decisions = collections.defaultdict(set)
        self.approvals = collections.Counter()
        self._posted = []
        self._rank = {}
        self.start()

    def start(self):
        self.instance.start("--max-sessions", PLACES)
        self.tab = self.instance.tab()

    def runs(self):
        return {run["run"]: run for run in self.tab.call("list_runs", which="all")}

    def post(self, type, **fields):
        self._posted.append((self.tab.post(type, **fields), type, fields))

    def message(self, random, run=None):
        prompt = str(uuid.UUID(int=random.getrandbits(128), version=4))
        self._rank[prompt] = len(self._rank)
        asking = script(bash(f"echo {prompt} >> ran"), {"text": "Done"})
        text = random.choice(["hello", script({"stream": 8, "rate": 40}), asking])
        if run:
            self.post("send", run=run, text=text, prompt=prompt)
        else:
            self.post("start", folder=str(self.instance.project), text=text, prompt=prompt, agent=self.agent)

    def answer_what_waits(self, random):
        for run in self.tab.call("list_runs"):
            for request in run["asking"]:
                decision = random.choice(["allow", "deny"])
                if decision == "allow":
                    self.approvals[run["activity"].split()[2]] += 1
                self.post("answer", run=run["run"], request=request, decision=decision)

    def collect(self):
        """Notes the acknowledgements, and gives the messages that had none."""
        posted, self._posted, unanswered = self._posted, [], []
        for id, type, fields in posted:
            try:
                reply = self.tab.reply(id)
            except ConnectionError:
                unanswered += [(type, fields)] if "prompt" in fields else []
                continue
            except RefusedError as refusal:
                # A request can be of a worker that has since gone to sleep.
                if type != "answer" or refusal.code not in ("run_ended", "unknown_request"):
                    raise
                continue
            if "prompt" in fields:
                # A cut can fall between the reply to a message and the reply to an earlier one.
                sent = self.messages[fields.get("run") or reply["run"]]
                bisect.insort(sent, fields["prompt"], key=self._rank.get)
            elif type == "answer" and reply["accepted"]:
                self.decisions[fields["run"]].add(fields["request"])
        return unanswered

    def settle(self, random):
        """Does what a person would, until every queue is empty and every run at rest.

        Each step has a deadline of its own: in a crowd, one agent starts only once another has ended.
        """
        for left in range(self._attend(random), 0, -1):
            until(lambda left=left: self._attend(random) < left, lambda: json.dumps(self.runs()))

    def _attend(self, random):
        """Answers requests and resumes queues. Counts the messages, turns and stops that are left."""
        assert len(self.tab.call("list_runs")) <= PLACES + 1  # One can be on its way to sleep.
        self.answer_what_waits(random)
        runs = self.runs().values()
        for run in runs:
            assert run["obstacle"] is None, run
            assert run["outcome"] != "failed", run
            if run["queue_paused"]:
                self.post("resume_queue", run=run["run"])
        assert self.collect() == []
        return sum(
            run["queued"] + (run["stopping"] or run["state"] in ("working", "waiting")) for run in runs
        )

    def check(self):
        runs = self.runs()
        assert runs.keys() == self.messages.keys()
        for id, sent in self.messages.items():
            session = runs[id]["session"]
            # The transcript runs a little behind.
            until(
                lambda session=session, sent=sent: self._stored(session) == sent,
                lambda id=id: self._story(id),
            )
            replay = self.tab.call("replay", session=session)
            assert [item["id"] for item in replay["thread"] if item["kind"] == "prompt"] == sent
            assert self.decisions[id] <= set(self.instance.decided(session))
        ran = self.instance.project / "ran"
        assert collections.Counter(ran.read_text().split() if ran.exists() else ()) <= self.approvals

    def _stored(self, session):
        sent = {prompt for prompts in self.messages.values() for prompt in prompts}
        stored = stored_prompts(self.instance, f"*/{session}") + journalled_prompts(self.instance, session)
        return [each for each in stored if each in sent]

    def _story(self, id):
        run = self.runs()[id]
        return f"sent {self.messages[id]}, stored {self._stored(run['session'])}, in {run}"

    def retire_the_fullest(self):
        for run in sorted(self.messages, key=lambda run: -len(self.messages[run])):
            if len(self.messages) > _RUNS or len(self.messages[run]) > _MESSAGES_A_RUN:
                self.tab.call("archive", run=run)
                del self.messages[run]


def _race(ledger, random):
    run = random.choice(list(ledger.messages))
    for step in random.sample(["sleep", "send", "send", random.choice(["sleep", "wake"])], 4):
        ledger.message(random, run) if step == "send" else ledger.post(step, run=run)
        time.sleep(random.choice([0, 0, random.uniform(0, 0.02), random.uniform(0, 0.4)]))


def _crowd(ledger, random):
    ledger.message(random)
    for run in random.choices(list(ledger.messages), k=PLACES + 1):
        ledger.message(random, run)


def _power_cut(ledger, random):
    instance = ledger.instance
    random.choice([_race, _crowd])(ledger, random)
    for _ in range(random.randrange(3)):
        time.sleep(random.uniform(0, 0.6))
        ledger.answer_what_waits(random)
    time.sleep(random.choice([0, random.uniform(0, 0.02), random.uniform(0, 0.2)]))
    instance.power_cut()
    unanswered = ledger.collect()
    # A real one also loses what was not synced.
    for slate in instance.state.glob("runs/*/*.slate"):
        if random.random() < 0.5:
            tear(slate, random.choice(TEARS))
    ledger.start()
    until(lambda: not ledger.tab.call("list_runs"), "the end of the clean-up")
    runs = ledger.runs()
    assert ledger.messages.keys() <= runs.keys()
    assert all(run["asleep"] and run["queue_paused"] == bool(run["queued"]) for run in runs.values()), runs
    assert [process.command for process in instance.processes() if process.run] == []
    for type, fields in unanswered:
        ledger.post(type, **fields)


def play_round(ledger, kind, random):
    if not ledger.messages:
        ledger.message(random)
        assert ledger.collect() == []
    {"power_cut": _power_cut, "race": _race, "crowd": _crowd}[kind](ledger, random)
    assert ledger.collect() == []
    ledger.settle(random)
    ledger.check()
    ledger.retire_the_fullest()
