"""A full service in which faults are tried: five runs that must not notice, and a place for the victim."""

import re
import sys

import pytest

from etabli.supervisor.processes.scan import is_running
from tests.support.agents import install_agents
from tests.support.scripts import bash, script, write
from tests.support.tab import RefusedError, comparable, texts
from tests.support.waiting import until

TABS = 3
STREAM = {"stream": 100_000, "rate": 10}

# Root writes where it may not, unless it gives up CAP_DAC_OVERRIDE.
_AS_ANY_USER = "import ctypes, os, sys; ctypes.CDLL(None).prctl(24, 1); os.execv(sys.argv[1], sys.argv[1:])"


def tokens(state):
    return [int(number) for number in re.findall(r"<(\d+):", "".join(texts(state)[-1:]))]


class Workshop:
    def __init__(self, instance, agent="claude"):
        """`agent` is the victim's, and that of the bystanders which stream and which wait for an answer."""
        self.instance = instance if agent == "claude" else install_agents(instance)
        self.agent = agent
        self.tabs = []
        self.bystanders = {}
        instance.settings({"permissions": {"allow": ["Bash(sleep *)"]}})
        self.disk = instance.small_disk(instance.state, mebibytes=64)
        self.start()
        self.fill()

    @property
    def tab(self):
        return self.tabs[0]

    def start(self):
        # In the small disk's namespace, any user is root.
        self.instance.start(launcher=[sys.executable, "-c", _AS_ANY_USER])
        self.reconnect()

    def reconnect(self):
        watched = {run for tab in self.tabs for run in tab.states}
        for tab in self.tabs:
            tab.close()
        self.tabs = [self.instance.tab() for _ in range(TABS)]
        for tab in self.tabs:
            for run in watched:
                tab.post("watch", run=run)

    def watch(self, run):
        for tab in self.tabs:
            tab.watch(run)
        return run

    def forget(self, run):
        for tab in self.tabs:
            tab.call("unwatch", run=run)
            tab.states.pop(run, None)

    def fill(self):
        """One bystander in each state that a run can be in."""
        folder = self.instance.folder("bystanders")
        roles = (
            (script(STREAM), tokens),
            (script(write(folder / "never")), lambda state: state["requests"]),
            (script(bash("sleep 7200", run_in_background=True)), lambda state: state["turns"]),
            ("hello", lambda state: state["turns"]),
            (None, lambda state: True),
        )
        agents = (self.agent, self.agent, "claude", "claude", "claude")
        runs = [self.watch(self.tab.open(folder, agent=agent)) for agent in agents]
        for run, (prompt, _) in zip(runs, roles, strict=True):
            if prompt:
                self.tab.send(run, prompt)
        self.bystanders = {
            run: self.tab.wait(run, ready) for run, (_, ready) in zip(runs, roles, strict=True)
        }

    def refill_after_shutdown(self):
        for run in self.bystanders:
            ending = self.tab.call("show", run=run)["run"]["ending"]
            assert (ending["reason"], ending["step"] != "kill") == ("shutdown", True), ending
            self.forget(run)
        self.fill()

    def check_bystanders(self):
        for run, before in self.bystanders.items():
            for tab in self.tabs:
                until(lambda tab=tab, run=run: run in tab.states)
            if tokens(before):
                reached = len(tokens(self.tab.call("show", run=run)))
                for tab in self.tabs:
                    seen = tab.wait(run, lambda state, reached=reached: len(tokens(state)) > reached)
                    assert tokens(seen) == list(range(len(tokens(seen))))
                    assert seen["run"] == before["run"]
            else:
                # The context is measured on a timer, so its first figure can come after `before`.
                now = self.check_tabs_agree(run) | {"context": before["context"]}
                assert comparable(now) == comparable(before)
        assert not (self.instance.home / "bystanders" / "never").exists()

    def check_tabs_agree(self, run):
        """Each tab that went through the fault holds what a fresh one is given."""
        fresh = self.instance.tab()
        fresh.watch(run)
        for tab in self.tabs:
            until(lambda tab=tab: run in tab.states)
            tab.wait(run, lambda state: comparable(state) == comparable(fresh.state(run)))
        fresh.close()
        return fresh.state(run)

    def check_nothing_leaked(self):
        instance = self.instance
        live = self.tab.call("list_runs")
        assert {run["run"] for run in live} == self.bystanders.keys()
        workers = {run["worker_pid"] for run in live}
        assert all(map(is_running, workers))
        strays = [
            process.command
            for process in instance.processes()
            if process.run not in self.bystanders and process.pid not in (instance.process.pid, *workers)
            if process.run or process.parent_pid != instance.process.pid
        ]
        assert strays == [], strays
        for name in ("lock", "socket"):
            assert {
                path.parent.name for path in instance.state.glob(f"runs/*/{name}")
            } == self.bystanders.keys()
        clis = {str(run["cli_pid"]) for run in live if run["cli_pid"] and run["agent"] == "claude"}
        assert {name.partition(".")[0] for name in instance.registry_files()} == clis

    def check_full(self):
        with pytest.raises(RefusedError, match="limit of 6"):
            self.tab.call("open", folder=str(self.instance.project))
