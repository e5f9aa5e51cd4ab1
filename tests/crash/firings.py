"""Rounds that kill the service around a schedule's firing."""

import collections
import json
import math
import signal
import time
from typing import NamedTuple

from tests.crash.chance import pause
from tests.support.git import git, repository
from tests.support.tab import RefusedError
from tests.support.waiting import until

# What the schedule sends to. `later` is a message for later; the others have a cron line.
TARGETS = ("awake", "asleep", "later", "new_run", "new_worktree")
BLOWS = ("kill", "kill_twice", "power_cut", "outage")
_NOT_SENT = ("missed", "skipped")
_UNDER_WAY = ("sending", "queued", "working", "waiting")
# How long a firing can be on its way. An opening has a worker to start.
_WINDOW_SECONDS = {"awake": 0.05, "asleep": 0.1, "later": 0.05, "new_run": 1.5, "new_worktree": 1.5}
_LEAD_SECONDS = (0.5, 1, 2, 4, 8)


class Kill(NamedTuple):
    target: str
    blow: str

    def __str__(self):
        return f"firing-{self.target}-{self.blow}"


KILLS = [Kill(target, blow) for target in TARGETS for blow in BLOWS]


class Timetable:
    """One service, with a run for schedules to send to."""

    def __init__(self, instance):
        self.instance = instance
        self.rounds = 0
        repository(instance, {"README.md": "A project\n"})
        self.start()
        self.run = self.tab.open(instance.project)

    def start(self):
        self.tab = self.instance.start().tab()

    def runs(self):
        return {run["run"]: run for run in self.tab.call("list_runs", which="all")}

    def add(self, kill, text):
        """Gives the schedule's id and the times of its occurrences. It tries again if it was too slow."""
        for lead in _LEAD_SECONDS:
            soon = time.time() + lead
            when, times = ({"at": soon}, [soon]) if kill.target == "later" else _cron_line(kill, soon)
            try:
                added = self.tab.call("add_schedule", text=text, zone="UTC", **when, **self._aim(kill.target))
            except RefusedError:
                assert time.time() > soon
                continue
            if added["next"] == times[0]:
                return added["id"], times
            self.tab.call("remove_schedule", schedule=added["id"])
        raise AssertionError("no schedule could be added in time")

    def _aim(self, target):
        if not target.startswith("new_"):
            return {"run": self.run}
        opening = {"folder": str(self.instance.project), "new_worktree": target == "new_worktree"}
        return {"opening": {"type": "open", **opening}}

    def stage_on_disk(self, schedule):
        stored = json.loads((self.instance.state / "schedules" / f"{schedule}.json").read_text())
        results = [firing["result"] for firing in stored["schedule"]["firings"]]
        return "before" if not results else "during" if results[-1] == "sending" else "after"

    def settled_firings(self, schedule, times, may_be_paused):
        """A power cut pauses queues, and a person lets them go on."""

        def look():
            shown = self.tab.call("show_schedule", schedule=schedule)
            assert not shown["paused"], shown
            runs = self.runs().values()
            for run in runs:
                assert run["obstacle"] is None, run
                if run["queue_paused"]:
                    assert may_be_paused, run
                    self.tab.call("resume_queue", run=run["run"])
            firings = shown["firings"]
            is_busy = any(run["queued"] or run["stopping"] or run["state"] == "working" for run in runs)
            is_over = firings and firings[-1]["at"] == times[-1]
            return is_over and not is_busy and all(f["result"] not in _UNDER_WAY for f in firings) and firings

        return until(look, lambda: f"{self.tab.call('show_schedule', schedule=schedule)} in {self.runs()}")

    def stored(self, text):
        """The ids under which any transcript has that message."""
        files = self.instance.claude.glob("projects/*/*.jsonl")
        lines = (line for file in files for line in file.read_bytes().split(b"\n") if text.encode() in line)
        rows = (json.loads(line) for line in lines if line.endswith(b"}"))
        return collections.Counter(row["uuid"] for row in rows if row["type"] == "user")

    def worktrees(self):
        return git(self.instance, "worktree", "list").splitlines()[1:]


def _cron_line(kill, soon):
    """For one second of the day, or for up to three in a row that an outage will cover."""
    first = math.ceil(soon)
    clock = time.gmtime(first)
    seconds = range(clock.tm_sec, min(60, clock.tm_sec + (3 if kill.blow == "outage" else 1)))
    line = f"{','.join(map(str, seconds))} {clock.tm_min} {clock.tm_hour} * * *"
    return {"cron": line}, list(range(first, first + len(seconds)))


def _sleep_until(moment):
    time.sleep(max(0, moment - time.time()))


def _strike(timetable, kill, schedule, times, random):
    instance, window = timetable.instance, _WINDOW_SECONDS[kill.target]
    _sleep_until(times[0] + pause(random, window))
    instance.power_cut() if kill.blow == "power_cut" else instance.signal(signal.SIGKILL)
    stage = timetable.stage_on_disk(schedule)
    if kill.blow == "outage":
        _sleep_until(times[-1])
    elif kill.blow == "kill_twice":
        instance.start()
        time.sleep(pause(random, window))
        instance.signal(signal.SIGKILL)
    timetable.start()
    return stage


def play_firing(timetable, kill, random):
    """Gives whether the kill came before the firing, during it or after it."""
    timetable.rounds += 1
    text, worktrees = f"Firing {timetable.rounds}.", timetable.worktrees()
    timetable.tab.call("sleep" if kill.target == "asleep" else "wake", run=timetable.run)
    schedule, times = timetable.add(kill, text)
    stage = _strike(timetable, kill, schedule, times, random)

    firings = timetable.settled_firings(schedule, times, may_be_paused=kill.blow == "power_cut")
    assert [firing["at"] for firing in firings] == times, firings
    assert "refused" not in [firing["result"] for firing in firings], firings
    sent = [firing for firing in firings if firing["result"] not in _NOT_SENT]
    assert sent, firings
    once_each = collections.Counter(firing["prompt"] for firing in sent)
    until(lambda: timetable.stored(text) == once_each, lambda: f"{firings}, stored {timetable.stored(text)}")
    started = timetable.runs().keys() - {timetable.run}
    assert started == {firing["run"] for firing in sent} - {timetable.run}, (firings, started)
    made = len(timetable.worktrees()) - len(worktrees)
    assert made == (len(sent) if kill.target == "new_worktree" else 0), timetable.worktrees()

    timetable.tab.call("remove_schedule", schedule=schedule)
    for run in started:
        timetable.tab.call("archive", run=run)
    return f"{kill.target}: killed {stage} the firing"
