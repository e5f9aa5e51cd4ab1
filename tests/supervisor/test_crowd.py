"""When many runs work at once, each sends its tokens in fewer and larger pieces."""

import os
import re
import time

import pytest

from etabli.supervisor.runs.crowd import Crowd
from tests.support.scripts import script


class Paced:
    rest = None

    def set_rest(self, seconds):
        self.rest = seconds


def test_runs_gather_their_tokens_only_while_many_work_and_never_for_long():
    crowd, runs = Crowd(cores=2), [Paced() for _ in range(200)]

    def rests_with(working):
        for number, run in enumerate(runs):
            crowd.note(run, is_working=number < working)
        return {run.rest for run in runs[:working]}

    assert [rests_with(count) for count in (12, 13, 200, 25, 1)] == [{0}, {0.05}, {0.25}, {0.12}, {0}]


@pytest.mark.new_service
def test_with_seven_runs_at_work_on_one_core_a_stream_comes_whole_in_few_pieces(instance):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        service = instance.start("--max-sessions", 7)
    finally:
        os.sched_setaffinity(0, cores)
    os.sched_setaffinity(service.process.pid, cores)
    tab, pieces = service.tab(), []
    *others, run = (tab.open(service.project) for _ in range(7))
    for other in others:
        tab.send(other, script({"stream": 600, "rate": 5}))
        tab.call("unwatch", run=other)
        tab.row(other, state="working")

    def note(event):
        if event.get("run") == run and any("text" in patch for patch in event.get("patches", ())):
            pieces.append(time.monotonic())

    tab.on_event, began = note, time.monotonic()
    answer = tab.turn(run, script({"stream": 400, "rate": 400}))["thread"][-1]["text"]
    assert re.findall(r"<(\d+):", answer) == [str(number) for number in range(400)]
    # One piece at most for each rest of 50 ms, however slow the machine is.
    assert 0 < len(pieces) <= 5 + (pieces[-1] - began) / 0.05
