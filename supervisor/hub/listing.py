"""Reads one machine's listing into the hub's, for the life of one link."""

from collections.abc import Iterable, Iterator

import msgspec
import trio

from etabli.protocol.limits import MACHINE_LISTING_BYTES, MACHINE_ROWS_PER_SECOND, MACHINE_RUNS
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.allowance import Allowance
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.hub.run_rows import in_batches, row_from, rows_from
from etabli.supervisor.machines.remote_socket import flooded


class _Event(msgspec.Struct):
    """A `listing` event has `runs`, a `runs` event also has `ended`, and `listing_changed` has the other
    three."""

    runs: list[msgspec.Raw] = []
    ended: list[msgspec.Raw] = []
    added: list[msgspec.Raw] = []
    changed: dict[str, msgspec.Raw] = {}
    removed: list[str] = []


class ListingReader:
    def __init__(self, machine: str, remote: RemoteRuns) -> None:
        self.has_begun = trio.Event()
        self._machine = machine
        self._remote = remote
        self._allowance = Allowance(MACHINE_ROWS_PER_SECOND, 2 * MACHINE_RUNS)

    async def read(self, kind: str, raw: bytes) -> None:
        """Raises a refusal if the link must be dropped."""
        if len(raw) > MACHINE_LISTING_BYTES:
            raise Refusal("link_garbled", "its list of runs is too long")
        event, rows = msgspec.json.decode(raw, type=_Event), self._remote.of(self._machine)
        whole, is_whole = event.runs + event.ended, kind != "listing_changed"
        count = len(whole) + len(event.added) + len(event.changed) + len(event.removed)
        if not self._allowance.take(count + (len(rows) if is_whole else 0)):
            raise flooded()
        if is_whole:
            listed = {run.run: run for run in await rows_from(whole, self._machine)}
            await self._apply([*((id, None) for id in rows if id not in listed), *listed.items()])
            self.has_begun.set()
        else:
            await self._apply(self._changes(event, rows))

    async def _apply(self, changes: Iterable[tuple[str, Run | None]]) -> None:
        for batch in in_batches(changes):
            # This also ends the task if the machine was removed meanwhile.
            await trio.lowlevel.checkpoint()
            self._remote.change(self._machine, dict(batch))

    def _changes(self, event: _Event, rows: dict[str, Run]) -> Iterator[tuple[str, Run | None]]:
        for id in (*event.removed, *event.changed):
            if self._remote.is_foreign(id, self._machine):
                raise Refusal("foreign_run", id)
            if id in rows:
                fields = event.changed.get(id)
                yield id, None if fields is None else row_from(fields, self._machine, rows[id])
        for each in event.added:
            run = row_from(each, self._machine)
            yield run.run, run
