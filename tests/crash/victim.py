"""The run that a fault strikes, brought to a chosen moment, and what must hold of it afterwards."""

import contextlib
import time
import uuid

import psutil

from tests.crash.workshop import STREAM, tokens
from tests.support.journals import journalled_prompts
from tests.support.scripts import bash, script, write
from tests.support.tab import texts
from tests.support.transcripts import stored_prompts
from tests.support.waiting import until

MOMENTS = ("starting", "streaming", "request", "tool", "background", "stopping")


class Victim:
    def __init__(self, workshop, moment, random):
        self.workshop = workshop
        self.moment = moment
        self.random = random
        self.folder = workshop.instance.folder(f"victim-{uuid.uuid4().hex[:8]}")
        self.run = workshop.watch(workshop.tab.open(self.folder, agent=workshop.agent))
        self.worker = psutil.Process(self.state["run"]["worker_pid"])
        self.request = None
        self.sent = {}
        self._approved = False
        self._has_background = "stop_command" in self.state["run"]["capabilities"]

    @property
    def tab(self):
        return self.workshop.tab

    @property
    def state(self):
        return self.tab.state(self.run)

    def wait(self, condition):
        until(lambda: self.run in self.tab.states)
        return self.tab.wait(self.run, condition)

    def _send(self, text):
        self.sent[self.tab.send(self.run, text)] = text

    def reach_moment(self):
        background = bash("sleep 600", run_in_background=True) if self._has_background else bash("true")
        steps = {
            "starting": [STREAM],
            "streaming": [STREAM],
            "request": [],
            "tool": [bash("echo ran >> approved; sleep 600")],
            "background": [background, STREAM],
            "stopping": [background, STREAM],
        }[self.moment]
        # Every script ends in a write that is never approved, which an unattended CLI would reach.
        self._send(script(*steps, write(self.folder / "unapproved")))
        self._send(f"queued behind it in {self.folder.name}")
        self.cli = psutil.Process(self.wait(lambda state: state["run"]["cli_pid"])["run"]["cli_pid"])
        if self.moment == "starting":
            time.sleep(self.random.uniform(0, 0.4))
        elif self.moment == "request":
            self.request = self.tab.request(self.run)
        elif self.moment == "tool":
            self._approved = self.tab.answer(self.run)["accepted"]
            until((self.folder / "approved").exists)
        else:
            # Claude Code has a rule that allows it.
            if background in steps and self.workshop.agent != "claude":
                self.tab.answer(self.run)
            self.wait(tokens)
        if self.moment == "stopping":
            self.tab.post("stop", run=self.run)
            time.sleep(self.random.uniform(0, 0.03))

    def signal(self, process, number):
        with contextlib.suppress(psutil.NoSuchProcess):  # It was stopping, and has stopped.
            process.send_signal(number)

    def check_survived(self):
        """All that it was doing is still there, and goes on."""
        if self.moment == "stopping":
            return
        state = self.wait(lambda state: state["turn"] and len(state["queue"]) == 1)
        assert (state["run"]["worker_pid"], state["run"]["cli_pid"]) == (self.worker.pid, self.cli.pid)
        # As a tab does when it has seen no acknowledgement.
        for prompt, text in self.sent.items():
            self.tab.send(self.run, text, prompt=prompt)
        if self.moment == "background" and self._has_background:
            assert ["sleep", "600"] in [each.command for each in self.workshop.instance.processes(self.run)]
            # Another agent's command is listed there only once it has outlived its turn.
            listed = ["running"] if self.workshop.agent == "claude" else []
            assert [command["status"] for command in state["background"]] == listed
        if self.moment == "request":
            assert state["requests"] == [self.request]
            assert self.tab.answer(self.run, "deny")["accepted"]
        else:
            if self.moment != "tool":
                grown = tokens(self.wait(lambda later: len(tokens(later)) > len(tokens(state))))
                assert grown == list(range(len(grown)))
            self.tab.call("interrupt", run=self.run)
        assert texts(self.tab.finish(self.run, list(self.sent)[-1]), "prompt") == list(self.sent.values())
        self.workshop.check_tabs_agree(self.run)

    def check_ends_by_itself(self, state):
        ended = self.wait(lambda state: state["run"]["ending"])["run"]
        assert ended["state"] == state or self.moment == "stopping", ended

    def stop(self):
        self.tab.call("stop", run=self.run)
        self.final = self.workshop.check_tabs_agree(self.run)
        assert self.final["run"]["ending"]
        self.workshop.forget(self.run)

    def check_resumes(self):
        session = self.final["run"]["session"]
        resumed = self.tab.open(self.folder, resume=session, agent=self.workshop.agent)
        self.workshop.check_full()
        assert self.tab.state(resumed)["run"]["state"] == "ready"
        state = self.tab.turn(resumed, script({"text": "Back"}))
        assert (texts(state)[-1], state["last_turn"]["result"]) == ("Back", "done")
        assert session in (None, state["run"]["session"])
        self.tab.call("stop", run=resumed)
        self.workshop.forget(resumed)

    def check_nothing_unapproved_doubled_or_lost(self):
        assert not (self.folder / "unapproved").exists()
        approved = self.folder / "approved"
        assert (approved.read_text() if approved.exists() else "") in ("", "ran\n" * self._approved)
        stored = stored_prompts(self.workshop.instance, f"*{self.folder.name}/*")
        stored += journalled_prompts(self.workshop.instance)
        offered_back = [prompt["id"] for prompt in self.final["queue"]]
        for prompt in self.sent:
            assert (stored + offered_back).count(prompt) == 1, (
                self.sent[prompt],
                prompt in stored,
                offered_back,
            )
