"""The places under the cap. Those who ask get one in order, and a run that rests gives up its own."""

import bisect
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field

import trio

from etabli.supervisor.runs.actor import RunActor


@dataclass(eq=False)
class _Claim:
    asked_at: float
    # Called once, if no place is free or about to be.
    on_wait: Callable[[], None] | None
    granted: trio.Event = field(default_factory=trio.Event)


class Places:
    def __init__(self, limit: Callable[[], int]) -> None:
        self._limit = limit
        self._actors: set[RunActor] = set()
        # Runs that were put to sleep for room. Unlike a stopped one, each keeps its place until it is gone.
        self._leaving: set[RunActor] = set()
        self._line: list[_Claim] = []
        # Places that were granted, and that no actor holds yet.
        self._granted = 0
        # For each run, how many commands are under way. Its summary may not show their effect yet.
        self._in_use: Counter[str] = Counter()
        self._is_reviewing = False

    @property
    def has_one_free(self) -> bool:
        return not self._line and self._taken() < self._limit()

    def room(self) -> tuple[int, int]:
        """How many places are free for a newcomer, and how many more it could have from runs at rest."""
        free = self._limit() - self._taken() - len(self._line)
        resting = sum(each.is_resting for each in self._actors) + len(self._leaving)
        return max(0, free), max(0, resting + min(0, free))

    def count_in(self, actor: RunActor) -> None:
        self._actors.add(actor)

    def actors(self) -> list[RunActor]:
        """The actors that have processes, or that keep a place for a successor."""
        self._actors = {each for each in self._actors if each.holds_a_place or not each.over.is_set()}
        self._leaving &= self._actors
        return list(self._actors)

    @contextlib.contextmanager
    def using(self, run: str) -> Iterator[None]:
        """Keeps the run from being put to sleep for room."""
        self._in_use[run] += 1
        try:
            yield
        finally:
            self._in_use -= Counter([run])
            self.review()

    @contextlib.asynccontextmanager
    async def claim(self, asked_at: float, on_wait: Callable[[], None]) -> AsyncIterator[None]:
        """Waits for a place, and keeps it until the block ends. An actor must be counted in by then."""
        claim = _Claim(asked_at, on_wait)
        bisect.insort(self._line, claim, key=lambda each: each.asked_at)
        try:
            self.review()
            await claim.granted.wait()
            yield
        finally:
            if claim.granted.is_set():
                self._granted -= 1
            else:
                self._line.remove(claim)
            self.review()

    def review(self) -> None:
        """Grants the free places, and makes room for those still in line. Call it when a run changes."""
        if self._is_reviewing or not self._line:
            return
        self._is_reviewing = True
        try:
            while self._line and self._taken() < self._limit():
                self._granted += 1
                self._line.pop(0).granted.set()
            if self._line:
                self._make_room()
        finally:
            self._is_reviewing = False

    def _make_room(self) -> None:
        about_to_be_free = self._limit() - self._taken() + len(self._leaving)
        resting = (each for each in self._actors if each.is_resting and each.id not in self._in_use)
        for actor in sorted(resting, key=lambda each: each.rests_since):
            if about_to_be_free < len(self._line):
                about_to_be_free += 1
                self._leaving.add(actor)
                actor.stop("idle")
        for claim in self._line[max(0, about_to_be_free) :]:
            on_wait, claim.on_wait = claim.on_wait, None
            if on_wait:
                on_wait()

    def _taken(self) -> int:
        return self._granted + sum(each.holds_a_place or each in self._leaving for each in self.actors())
