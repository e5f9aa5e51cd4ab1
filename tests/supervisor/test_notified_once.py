"""A restart neither repeats a notification nor loses one."""

import os
import signal

import pytest
import trio

from etabli.protocol.commands import Look
from etabli.protocol.private.pipe import Summary
from etabli.protocol.private.run_folder import runs_folder
from etabli.protocol.run import Ending, Run
from etabli.protocol.state import TurnOutcome
from etabli.supervisor.notifications.notifier import Notifier
from tests.supervisor.notify_command import NOTIFYING, notifications
from tests.support.scripts import bash, script


def summary(seq, state, result="done", **fields):
    run = Run(run="r", cwd="/", opened_at=0, state=state, **fields)
    return Summary(run, seq=seq, last_turn=TurnOutcome(None, result))


@pytest.fixture
def supervise(tmp_path):
    """One supervisor's life. Gives what it told."""
    (runs_folder(tmp_path) / "r").mkdir(parents=True)

    async def supervise(*, adopts=(), sees=(), is_looked_at=False):
        told = []
        notifier = Notifier(lambda each: told.append(each.request or each.occasion), tmp_path)
        for each in adopts:
            notifier.observe(each)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(notifier.serve)
            await trio.sleep(1)
            if is_looked_at:
                notifier.look("tab", Look(run="r"))
            for each in sees:
                notifier.observe(each)
                await trio.sleep(5)
            await trio.sleep(5)
            nursery.cancel_scope.cancel()
        return told

    return supervise


WORKING = summary(1, "working")


async def test_a_request_is_told_once_however_often_it_is_renewed(autojump_clock, supervise):
    cards = [("a",), ("a-r1",), ("a-r2",), ("a-r2", "b")]
    sees = [summary(seq, "waiting", asking=asking) for seq, asking in enumerate(cards)]
    assert await supervise(sees=sees) == ["a", "b"]


@pytest.mark.parametrize(
    ("last", "told"),
    [
        (summary(2, "ready"), "finished"),
        (summary(2, "ready", "error"), "failed"),
        (summary(2, "waiting", asking=("a",)), "a"),
    ],
)
class TestAcrossARestart:
    """The record by which the run is adopted still says that it works."""

    async def test_what_was_told_is_not_told_again(self, autojump_clock, supervise, last, told):
        assert await supervise(sees=[WORKING, last]) == [told]
        assert await supervise(adopts=[WORKING, last]) == []
        assert await supervise(adopts=[WORKING, last], sees=[summary(3, "working"), summary(4, "ready")]) == [
            "finished"
        ]

    async def test_what_a_page_held_back_is_told_after(self, autojump_clock, supervise, last, told):
        assert await supervise(sees=[WORKING, last], is_looked_at=True) == []
        assert await supervise(adopts=[WORKING, last]) == [told]

    async def test_a_page_has_the_time_to_come_back(self, autojump_clock, supervise, last, told):
        await supervise(sees=[WORKING, last], is_looked_at=True)
        assert await supervise(adopts=[WORKING, last], is_looked_at=True) == []

    async def test_what_happened_in_between_is_told(self, autojump_clock, supervise, last, told):
        await supervise(sees=[WORKING])
        assert await supervise(adopts=[WORKING, last]) == [told]


@pytest.mark.parametrize(("reason", "told"), [("idle", ["finished"]), ("stopped", [])])
async def test_a_run_that_gives_up_its_place_at_once_has_still_finished(
    autojump_clock, supervise, reason, told
):
    assert await supervise(sees=[WORKING]) == []
    ended = summary(4, "ended", ending=Ending(reason, 1), asleep=reason == "idle")
    assert await supervise(adopts=[summary(2, "ready"), summary(3, "ready", stopping=True), ended]) == told


async def test_reminders_back_off_and_a_restart_neither_doubles_nor_delays_one(autojump_clock, tmp_path):
    (runs_folder(tmp_path) / "r").mkdir(parents=True)
    told, start = [], 1000
    await trio.sleep(start)

    def tell(notification):
        told.append((notification.occasion, round((trio.current_time() - start) / 60)))

    for minutes in (5, 6, 1, 100, 2000):
        notifier = Notifier(tell, tmp_path, trio.current_time)
        notifier.observe(summary(1, "waiting", asking=("a",)))
        with trio.move_on_after(minutes * 60):
            await notifier.serve()
    notifier.observe(summary(2, "working"))
    with trio.move_on_after(10**6):
        await notifier.serve()
    assert told == [("waiting", 0), *(("reminder", minute) for minute in (10, 70, 310, 1030, 1750))]


async def test_a_cap_is_told_once_for_what_was_spent_even_if_the_run_falls_asleep(autojump_clock, supervise):
    def at_cap(seq, spent, **fields):
        return summary(seq, "ready", "interrupted", outcome="over_budget", spent=spent, **fields)

    assert await supervise(sees=[WORKING, at_cap(2, 1, stopping=True)]) == ["over_budget"]
    assert await supervise(sees=[summary(3, "working"), at_cap(4, 1)]) == []
    assert await supervise(sees=[summary(5, "working"), at_cap(6, 2)]) == ["over_budget"]


async def test_the_failure_of_a_run_that_is_not_adopted_is_still_told_once(autojump_clock, supervise):
    await supervise(sees=[WORKING, summary(2, "failed", ending=Ending("cli_died", 0))], is_looked_at=True)
    assert [await supervise(), await supervise()] == [["failed"], []]


async def test_with_its_file_torn_no_old_turn_is_told(autojump_clock, supervise, tmp_path):
    await supervise(sees=[WORKING, summary(2, "ready")])
    (tmp_path / "notified").write_bytes(b"\0" * 20)
    assert await supervise(adopts=[WORKING, summary(2, "ready")]) == []


def test_a_reload_repeats_neither_a_terminals_turn_nor_a_request(instance):
    tab = instance.start(*NOTIFYING).tab()

    def told(count):
        return [(each["occasion"], each["run"]) for each in notifications(instance, count)]

    terminal = tab.open(instance.project, terminal=True, trust=True)
    tab.turn(terminal, "hello")
    told(1)
    asking = tab.open(instance.project)
    tab.send(asking, script(bash("touch a")))
    told(2)
    instance.run("reload")
    # A repeat caused by the reload would come no later than this failure, so the list below would show it.
    os.kill(tab.state(asking)["run"]["cli_pid"], signal.SIGKILL)
    told(3)
    tab = instance.tab()
    last = tab.open(instance.project)
    tab.turn(last, "hello")
    assert told(4) == [("finished", terminal), ("waiting", asking), ("failed", asking), ("finished", last)]
