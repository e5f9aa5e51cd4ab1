"""The listed runs of the other machines, as last known. A run's id belongs to the machine that lists it
first."""

from collections import Counter
from collections.abc import Callable, Iterable

import msgspec

from etabli.protocol.limits import MACHINE_LISTING_BYTES, MACHINE_ROW_BYTES, MACHINE_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.hub.run_rows import cited_by


def _size_of(run: Run | None) -> int:
    return len(msgspec.json.encode(run)) if run else 0


def _is_awake(run: Run | None) -> bool:
    return run is not None and run.state not in ("ended", "failed")


class RemoteRuns:
    def __init__(self, is_ours: Callable[[str], bool]) -> None:
        # Each is given a run's id, and what the listing said of it before it changed.
        self.listeners: set[Callable[[str, Run | None], None]] = set()
        self._is_ours = is_ours
        self._runs: dict[str, Run] = {}
        self._by_machine: dict[str, dict[str, Run]] = {}
        self._bytes: Counter[str] = Counter()
        self._awake: Counter[str] = Counter()
        # The listed runs of each piece of work. A work has the id of its first run, so that id stays taken
        # after a move has replaced the run.
        self._works: dict[str, set[str]] = {}

    def all(self) -> list[Run]:
        return [*self._runs.values()]

    def find(self, run: str) -> Run | None:
        return self._runs.get(run)

    def of(self, machine: str) -> dict[str, Run]:
        return self._by_machine.get(machine, {})

    def count_awake(self, machine: str) -> int:
        return self._awake[machine]

    def has_work(self, work: str) -> bool:
        return work in self._works

    def is_foreign(self, run: str, machine: str) -> bool:
        """Whether the id is ours, or another machine's."""
        listed = self._runs.get(next(iter(self._works.get(run, ())), run))
        return bool(listed and listed.machine != machine) or self._is_ours(run)

    def foreign_in(self, run: Run, machine: str) -> str | None:
        return next((id for id in cited_by(run) if self.is_foreign(id, machine)), None)

    def replace_all(self, machine: str, runs: Iterable[Run]) -> None:
        self.change(machine, dict.fromkeys(self.of(machine)) | {run.run: run for run in runs})

    def change(self, machine: str, changes: dict[str, Run | None]) -> None:
        """None takes a run off the list. If one change is refused, none is made."""
        rows = self.of(machine)
        changes = {id: run for id, run in changes.items() if run != rows.get(id)}
        for run in changes.values():
            if run and (foreign := self.foreign_in(run, machine)):
                raise Refusal("foreign_run", foreign)
        count = len(rows) + sum(bool(run) - (id in rows) for id, run in changes.items())
        sizes = [*map(_size_of, changes.values())]
        size = self._bytes[machine] + sum(sizes) - sum(_size_of(rows.get(id)) for id in changes)
        if count > MACHINE_RUNS or size > MACHINE_LISTING_BYTES or max(sizes, default=0) > MACHINE_ROW_BYTES:
            raise Refusal("link_garbled", "its list of runs is too long")
        self._by_machine[machine], self._bytes[machine] = rows, size
        before = {id: rows.get(id) for id in changes}
        self._awake[machine] += sum(map(_is_awake, changes.values())) - sum(map(_is_awake, before.values()))
        for earlier in filter(None, before.values()):
            self._works[earlier.work].remove(earlier.run)
            if not self._works[earlier.work]:
                del self._works[earlier.work]
        for id, run in changes.items():
            if run:
                rows[id] = self._runs[id] = run
                self._works.setdefault(run.work, set()).add(id)
            else:
                del rows[id], self._runs[id]
        for id, was in before.items():
            for listener in self.listeners:
                listener(id, was)
