"""Rounds that cut or stall the link to a machine, around a message or an answer."""

import contextlib
import json
import signal
import time
import uuid
from typing import NamedTuple

import psutil

from tests.crash.chance import pause
from tests.crash.workshop import STREAM, tokens
from tests.support.machines import fresh_machine
from tests.support.network import network_to
from tests.support.scripts import bash, script, write
from tests.support.tab import comparable
from tests.support.transcripts import stored_prompts
from tests.support.waiting import until

MOMENTS = ("sending", "asking", "answering", "delivering")
BLOWS = ("reset", "stall", "stall_out", "stall_back", "long_stall", "kill_ssh", "kill_hub", "kill_far")
# Who sends again what had no reply: the client, as a tab does, or the hub, as for the command.
SENDERS = ("client", "hub")
_STALLED_ENDS = {"stall_out": ["far"], "stall_back": ["near"]}
# Long enough for a blow to fall between a command and its reply.
_ROUND_TRIP_SECONDS = 0.02
_OUTAGE_SECONDS = 2
_HOLD = {"send": "hold_message", "answer": "hold_answer"}
_ROUNDS_A_RUN = 10


class LinkFault(NamedTuple):
    blow: str
    moment: str
    sender: str

    def __str__(self):
        return f"link-{self.blow}-{self.moment}-{self.sender}"


LINK_FAULTS = [LinkFault(blow, moment, sender) for blow in BLOWS for moment in MOMENTS for sender in SENDERS]


class Federation:
    """A hub and a machine. There, one run waits on a request and one streams: neither may notice a fault."""

    def __init__(self, instance):
        self.hub = instance.start()
        self.machine = instance.own(fresh_machine())
        self.far = self.machine.instance.start()
        self.network = instance.own(network_to(self.machine, _ROUND_TRIP_SECONDS))
        self.machine.join(self.hub)
        self.rounds, self.runs, self.unanswered = 0, [], []
        self._connect()
        self.waiter = self._open(script(write(self.far.project / "unapproved")))
        self.request = self.tab.request(self.waiter)

    def _open(self, text=None):
        self.runs.append(self.tab.open(self.far.project))
        if text:
            self.tab.send(self.runs[-1], text)
        return self.runs[-1]

    def begin_round(self):
        """The other two runs are replaced now and then, so that their threads stay short."""
        if self.rounds % _ROUNDS_A_RUN == 0:
            while len(self.runs) > 1:
                self.tab.call("archive", run=self.runs.pop())
            self.streamer, self.run, self.sent = self._open(script(STREAM)), self._open(), []
        self.rounds += 1

    def _connect(self):
        def welcomed():
            self.tab = self.machine.tab(self.hub)
            return self.tab.welcome["type"] == "welcome"

        until(welcomed, lambda: self.machine.row(self.hub))
        for run in self.runs:
            self.tab.watch(run)

    def post(self, type, **fields):
        self.unanswered.append((self.tab.post(type, run=self.run, **fields), type, fields))

    def post_message(self, prompt, text):
        self.sent.append(prompt)
        self.post("send", prompt=prompt, text=text)

    def hand_to_hub(self):
        for id, type, fields in self.unanswered:
            if not self.tab.has_reply(id):
                self.hub.tab().call(_HOLD[type], machine=self.machine.name, run=self.run, **fields)
        self.unanswered = []

    def rejoin(self):
        """Sends again, in order and under the same ids, all that had no reply."""
        while True:
            try:
                while self.unanswered:
                    self.tab.reply(self.unanswered[0][0])
                    del self.unanswered[0]
                return self.tab.call("ping")
            except ConnectionError:
                with contextlib.suppress(ConnectionError):
                    self._connect()
                again, self.unanswered = self.unanswered, []
                for _, type, fields in again:
                    self.post(type, **fields)


def _strike(federation, blow):
    if blow == "reset":
        federation.network.cut()
    elif "stall" in blow:
        federation.network.stall(_STALLED_ENDS.get(blow, ["near", "far"]))
    elif blow == "kill_ssh":
        for child in psutil.Process(federation.hub.process.pid).children():
            with contextlib.suppress(psutil.Error):
                if child.name() == "ssh":
                    child.kill()
    elif blow == "kill_hub":
        federation.hub.signal(signal.SIGKILL)
        federation.hub.start()
    else:
        # Nobody starts it again but the link.
        psutil.Process(json.loads((federation.far.state / "address.json").read_text())["pid"]).kill()


def _reach_moment(federation, fault, first, decision, random):
    """Gives the request that it has answered, if it came that far."""
    machine, hub = federation.machine, federation.hub
    if fault.moment == "delivering":
        machine.cut()
        machine.row(hub, state="unreachable")
    federation.post_message(first, script(bash(f"echo {first} >> ran"), {"text": "Done"}))
    if fault.moment == "delivering":
        federation.hand_to_hub()
        machine.mend()
        hub.tab().call("reconnect_machine", name=machine.name)
    request = federation.tab.request(federation.run)["id"] if fault.moment == "answering" else None
    if request:
        federation.post("answer", request=request, decision=decision)
    time.sleep(pause(random, 0.3 if fault.moment == "asking" else 2 * _ROUND_TRIP_SECONDS))
    return request


def _check(federation, last):
    tab, far = federation.tab, federation.far
    state = tab.wait(federation.run, lambda state: (state["last_turn"] or {}).get("prompt") == last)
    assert [item["id"] for item in state["thread"] if item["kind"] == "prompt"] == federation.sent
    session = state["run"]["session"]
    until(
        lambda: (
            [each for each in stored_prompts(far, f"*/{session}") if each in federation.sent]
            == federation.sent
        )
    )
    assert tab.state(federation.waiter)["requests"] == [federation.request]
    assert not (far.project / "unapproved").exists()
    known = len(tokens(tab.state(federation.streamer)))
    streamed = tokens(tab.wait(federation.streamer, lambda state: len(tokens(state)) > known))
    assert streamed == list(range(len(streamed)))
    fresh, hub = federation.machine.tab(federation.hub), federation.hub.tab()
    fresh.watch(federation.run)
    until(lambda: comparable(fresh.state(federation.run)) == comparable(tab.state(federation.run)))
    hub.call("watch_listing", everywhere=True)
    hub.row(federation.waiter, machine=federation.machine.name, asking=[federation.request["id"]])
    hub.row(federation.run, outcome="done", asking=[], queued=0)
    fresh.close()
    federation.hub.close_tabs(sparing=tab)
    return session


def play_link_fault(federation, fault, random):
    """Gives whether the client's connection came through the blow."""
    federation.begin_round()
    first, second = (str(uuid.UUID(int=random.getrandbits(128), version=4)) for _ in range(2))
    decision, hub = random.choice(["allow", "deny"]), federation.hub
    request = _reach_moment(federation, fault, first, decision, random)
    before = federation.tab
    _strike(federation, fault.blow)

    federation.post_message(second, "Said meanwhile")
    # A message may not overtake one that the hub holds.
    if fault.sender == "hub" or fault.moment == "delivering":
        federation.hand_to_hub()
    if fault.blow == "long_stall":
        federation.machine.row(hub, state="unreachable")
        assert federation.waiter in [run["run"] for run in hub.tab().call("list_runs", which="all")]
    time.sleep(pause(random, _OUTAGE_SECONDS))
    federation.network.mend()

    federation.rejoin()
    if request is None:
        request = federation.tab.request(federation.run)["id"]
        assert federation.tab.answer(federation.run, decision)["accepted"]
    asker = hub.tab()
    until(lambda: not asker.call("list_held"), lambda: asker.call("list_held"))
    assert federation.far.decided(_check(federation, second)).count(request) == 1
    ran = federation.far.project / "ran"
    assert (ran.read_text() if ran.exists() else "").count(first) == (decision == "allow")
    return f"{fault.blow}: the connection {'held' if federation.tab is before else 'was made again'}"
