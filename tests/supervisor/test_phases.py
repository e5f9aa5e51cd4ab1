"""The table of phases, driven through seeded orders of events against a model of the world."""

import random
from dataclasses import dataclass
from typing import get_args

import pytest

from etabli.supervisor.runs.phases import ACTIVE, HOLDING_A_PLACE, TABLE, Event, Phase

CAP = 2
SEEDS = range(300)
STEPS = 60
# Far more than the longest chain of things that the service does by itself.
PATIENCE = 100


@dataclass(eq=False)
class Run:
    session: int
    # A frozen worker says nothing, and only a kill ends it.
    is_frozen: bool
    phase: str = "new"
    # none, starting, open, dying or dead
    worker: str = "none"
    was_asked_to_stop: bool = False
    is_being_cleaned: bool = False
    is_over: bool = False
    # The next request of the move that is under way.
    move: str | None = None
    must_end: bool = False
    is_called_off: bool = False


class World:
    """Plays all that surrounds the table: the actor's effects and clocks, the cap, and the people."""

    def __init__(self, table, seed):
        self.table, self.chance = table, random.Random(seed)
        self.runs, self.rows_used = [], set()

    def advance(self, run, event):
        if (run.phase, event) not in self.table:
            return False
        self.rows_used.add((run.phase, event))
        run.phase, effects = self.table[run.phase, event]
        for effect in effects:
            getattr(self, effect)(run)
        return True

    def run_worker(self, run):
        sharing = [each for each in self.runs if each.session == run.session]
        assert all(each.worker in ("none", "dead") for each in sharing), "two workers"
        assert not any(each.is_being_cleaned for each in sharing), "a worker beside another's leftovers"
        run.worker = "starting"

    def ask_to_stop(self, run):
        assert run.worker not in ("none", "dead"), "a signal to a pid that may be somebody else's"
        assert not run.was_asked_to_stop, "a second stop would push the deadline back"
        run.was_asked_to_stop = True

    def kill(self, run):
        assert run.was_asked_to_stop, "a kill that nothing announced"
        run.worker = "dying"

    def clean_up(self, run):
        assert (run.worker, run.is_being_cleaned, run.is_over) == ("dead", False, False)
        run.is_being_cleaned = True

    def report_end(self, run):
        assert (run.worker, run.is_being_cleaned, run.is_over) == ("dead", False, False)
        run.is_over = True

    def places(self):
        return sum(run.phase in HOLDING_A_PLACE for run in self.runs)

    def start(self, session, event="open"):
        self.runs.append(run := Run(session, is_frozen=self.chance.random() < 0.3))
        self.advance(run, event)
        assert run.worker == "starting"
        if event == "adopt":
            run.worker = "open"

    def disturb(self):
        """Something that can happen at any time, or never."""
        run = self.chance.choice(self.runs)
        match self.chance.choice(
            ["open", "open", "stop", "idle", "leaving", "crash", "move", "move", "fail"]
        ):
            case "open" if self.places() < CAP:
                self.start(len(self.runs), self.chance.choice(["open", "adopt"]))
            case "stop":
                run.must_end = run.is_called_off = True
                self.advance(run, "stop")
                assert run.phase not in HOLDING_A_PLACE, "a stop frees the place at once"
            case "idle" | "leaving" as event if run.worker == "open":
                run.is_called_off |= not run.was_asked_to_stop
                run.must_end = True
                self.advance(run, event)
            case "crash" if run.worker in ("starting", "open"):
                run.worker = "dying"
            case "move" if run.worker != "starting" and not run.move:
                is_due = run.phase in ACTIVE and run.worker == "open"
                run.move = "rehearsed" if self.advance(run, "replace") else None
                assert run.move or not is_due, "a live run cannot be moved"
            case "fail" if run.move:
                self.advance(run, "give_up")
                run.move = None

    def due(self, run):
        """What the service and the worker will do sooner or later, with nobody's help."""
        obeys = run.was_asked_to_stop and not run.is_frozen and run.worker in ("starting", "open")
        conditions = {
            "opened": run.worker == "starting" and not run.is_frozen,
            "overdue": run.worker == "starting" or (run.worker == "open" and run.was_asked_to_stop),
            "worker_gone": run.worker == "dying" or obeys,
            "cleaned_up": run.is_being_cleaned,
            "rehearsed": run.move == "rehearsed",
            "hand_over": run.move == "hand_over" and run.is_over,
        }
        return [event for event, holds in conditions.items() if holds]

    def proceed(self):
        """Returns whether anything was due."""
        if not (due := [(run, event) for run in self.runs for event in self.due(run)]):
            return False
        run, event = self.chance.choice(due)
        run.worker = {"opened": "open", "worker_gone": "dead"}.get(event, run.worker)
        run.is_being_cleaned &= event != "cleaned_up"
        is_healthy = run.worker == "open" and not run.must_end
        is_granted = self.advance(run, event)
        if event == "rehearsed":
            assert is_granted or not is_healthy, "a move was dropped"
            assert not (is_granted and run.is_called_off), "a move outlived a stop"
            run.move = "hand_over" if is_granted else None
        elif event == "hand_over":
            assert is_granted != run.is_called_off, "a successor opens unless its run was stopped"
            run.move = None
            if is_granted:
                self.start(run.session)
        return True

    def check_places(self):
        assert self.places() <= CAP, "over the cap"
        for run in self.runs:
            is_at_work = run.worker in ("starting", "open") and not run.was_asked_to_stop
            is_awaited = run.move == "hand_over" and not run.is_called_off
            if run.worker != "dying":
                assert (run.phase in ACTIVE) == is_at_work
                assert (run.phase in HOLDING_A_PLACE) == (is_at_work or is_awaited), (
                    "a place leaked, or was lost"
                )

    def play(self):
        self.start(0)
        for _ in range(STEPS):
            self.chance.choice([self.disturb, self.proceed])()
            self.check_places()
        for _ in range(PATIENCE):
            if not self.proceed():
                break
            self.check_places()
        assert not any(map(self.due, self.runs)), "the service never comes to rest"
        for run in self.runs:
            has_ended = run.must_end or run.worker == "dead"
            assert (run.phase, run.is_over) == (("ended", True) if has_ended else ("live", False))
        return self.rows_used


def play_all(table):
    return set().union(*(World(table, seed).play() for seed in SEEDS))


def test_in_any_order_there_are_never_two_workers_no_place_leaks_and_every_stop_ends():
    assert play_all(TABLE) == TABLE.keys()


def test_every_phase_and_event_is_in_the_table():
    assert {phase for phase, _ in TABLE} | {"ended"} == set(get_args(Phase))
    assert {event for _, event in TABLE} == set(get_args(Event))


@pytest.mark.parametrize("row", TABLE, ids="-".join)
def test_the_model_notices_a_row_that_is_missing_leads_elsewhere_or_has_lost_its_effects(row):
    phase, effects = TABLE[row]
    broken = [{key: value for key, value in TABLE.items() if key != row}]
    broken += [TABLE | {row: (other, effects)} for other in get_args(Phase) if other != phase]
    broken += [TABLE | {row: (phase, [])}] if effects else []
    for table in broken:
        with pytest.raises(AssertionError):
            play_all(table)
