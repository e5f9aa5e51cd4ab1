"""The campaign's rounds, dealt from a seed and cut into parts that can be played in any order."""

import functools
import itertools
import random
from collections.abc import Callable
from typing import NamedTuple

from tests.crash.faults import OTHERS, SIGNALS, trial
from tests.crash.firings import KILLS, Timetable, play_firing
from tests.crash.lasting import KINDS, Ledger, play_round
from tests.crash.links import LINK_FAULTS, Federation, play_link_fault
from tests.crash.workshop import Workshop

PART_ROUNDS = 100


class Suite(NamedTuple):
    # Starts the service that is struck, given an instance.
    stage: Callable
    strike: Callable
    deck: list
    # Its rounds in the whole campaign: a number of whole decks.
    rounds: int


def _faults(agent, rounds):
    return Suite(functools.partial(Workshop, agent=agent), trial, SIGNALS + OTHERS, rounds)


def _lasting(agent, rounds):
    return Suite(functools.partial(Ledger, agent=agent), play_round, list(KINDS), rounds)


SUITES = {
    "faults": _faults("claude", 1120),
    "lasting": _lasting("claude", 3000),
    "firings": Suite(Timetable, play_firing, KILLS, 2800),
    "links": Suite(Federation, play_link_fault, LINK_FAULTS, 2432),
    "codex-faults": _faults("codex", 224),
    "codex-lasting": _lasting("codex", 252),
    "opencode-faults": _faults("opencode", 112),
    "opencode-lasting": _lasting("opencode", 60),
}
WHOLE = sum(suite.rounds for suite in SUITES.values())


class Part(NamedTuple):
    suite: str
    number: int
    # Each with its number in the suite, which seeds its choices.
    rounds: list

    @property
    def name(self):
        return f"{self.suite} {self.number}"


def plan(seed, rounds=WHOLE, only=""):
    """The suites take turns, so that a campaign that is left half way has played some of each."""
    decks = {name: [each for each in SUITES[name].deck if only in f"{name} {each}"] for name in SUITES}
    chosen = [name for name in SUITES if decks[name]]
    reached = [0, *itertools.accumulate(SUITES[name].rounds for name in chosen)]
    bounds = [rounds * each // (reached[-1] or 1) for each in reached]
    placed = []
    for name, (start, end) in zip(chosen, itertools.pairwise(bounds), strict=True):
        dealt = list(enumerate(_deal(decks[name], f"{seed} {name}", end - start), start=1))
        for number, first in enumerate(range(0, len(dealt), PART_ROUNDS), start=1):
            placed.append((first / len(dealt), Part(name, number, dealt[first : first + PART_ROUNDS])))
    return [part for _, part in sorted(placed, key=lambda each: each[0])]


def _deal(deck, seed, count):
    """Whole shuffled decks, so that no fault is left out by chance."""
    shuffler = random.Random(seed)
    decks = (shuffler.sample(deck, len(deck)) for _ in itertools.count())
    return itertools.islice(itertools.chain.from_iterable(decks), count)
