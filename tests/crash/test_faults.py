"""A seeded share of the campaign: each victim with each signal, each moment twice, and each other fault."""

import itertools
import random

import pytest

from tests.crash.cycles import weights
from tests.crash.faults import BLOWS, OTHERS, TARGETS, Fault, trial
from tests.crash.firings import Kill, Timetable, play_firing
from tests.crash.lasting import KINDS, Ledger, play_round
from tests.crash.links import Federation, LinkFault, play_link_fault
from tests.crash.victim import MOMENTS
from tests.crash.workshop import Workshop

_chooser = random.Random(1)
_moments = _chooser.sample(MOMENTS * 2, 2 * len(MOMENTS))
SHARE = [
    Fault(*pair, moment) for pair, moment in zip(itertools.product(TARGETS, BLOWS), _moments, strict=True)
]
SHARE += [_chooser.choice(list(same)) for _, same in itertools.groupby(OTHERS, lambda fault: fault.target)]


@pytest.mark.timeout(300)
@pytest.mark.parametrize("faults", [SHARE[n::3] for n in range(3)], ids=lambda some: "+".join(map(str, some)))
def test_nothing_is_lost_and_nothing_is_left(instance, faults):
    """Several strike one service in turn, as in the campaign."""
    workshop = Workshop(instance)
    for fault in faults:
        print(fault)
        trial(workshop, fault, random.Random(str(fault)))


@pytest.mark.timeout(300)
@pytest.mark.parametrize("agent", ["codex", pytest.param("opencode", marks=pytest.mark.long)])
def test_another_agent_loses_nothing_and_leaves_nothing(instance, agent):
    workshop = Workshop(instance, agent)
    for fault in (Fault("supervisor", "KILL", "request"), Fault("both", "KILL", "background")):
        trial(workshop, fault, random.Random(str(fault)))


@pytest.mark.timeout(300)
def test_power_cuts_races_and_crowds_lose_and_double_no_message(instance):
    ledger = Ledger(instance)
    for number, kind in enumerate(KINDS * 2):
        play_round(ledger, kind, random.Random(number))


@pytest.mark.timeout(300)
def test_a_kill_around_a_firing_neither_loses_nor_doubles_it(instance):
    timetable = Timetable(instance)
    for kill in (Kill("awake", "outage"), Kill("later", "power_cut"), Kill("new_worktree", "kill_twice")):
        play_firing(timetable, kill, random.Random(str(kill)))


@pytest.mark.timeout(300)
def test_a_link_that_is_cut_or_stalls_loses_and_doubles_nothing(instance):
    federation = Federation(instance)
    for fault in (
        LinkFault("long_stall", "answering", "hub"),
        LinkFault("reset", "sending", "client"),
        LinkFault("kill_hub", "delivering", "hub"),
        LinkFault("kill_far", "asking", "client"),
    ):
        play_link_fault(federation, fault, random.Random(str(fault)))


@pytest.mark.long
@pytest.mark.timeout(300)
def test_two_hundred_cycles_leave_memory_and_descriptors_flat(service):
    found = weights(service, 200, turn_every=25)
    assert len({weight.descriptors for weight in found.values()}) == 1, found
    assert found[200].mebibytes - found[100].mebibytes < 1, found
    assert len(service.json("ls", "--all")) == 200
