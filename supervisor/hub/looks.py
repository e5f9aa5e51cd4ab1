"""Tells each machine which of its runs a person is looking at, so that it holds their notifications back."""

import itertools
from typing import NamedTuple

import trio

from etabli.protocol.commands import Look, LookFor
from etabli.protocol.limits import LOOK_SECONDS
from etabli.protocol.run import Run
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.machines.remote_client import RemoteClient


class _Viewer(NamedTuple):
    name: str
    look: Look
    until: float


class _Outbox:
    """The looks that one machine has not been sent yet. Only each viewer's latest is kept, so it stays small
    while the link is stalled."""

    def __init__(self) -> None:
        self.unsent: dict[str, LookFor] = {}
        # The viewers whose last look concerned this machine.
        self.concerned: set[str] = set()
        self.posted = trio.Event()


class Looks:
    def __init__(self, remote: RemoteRuns) -> None:
        self._remote = remote
        self._names = itertools.count()
        self._viewers: dict[object, _Viewer] = {}
        self._outboxes: dict[str, _Outbox] = {}
        remote.listeners.add(self._note_run)

    def look(self, client: object, look: Look | None) -> None:
        """`look` is None when the connection has closed."""
        before = self._viewers.pop(client, None)
        name = before.name if before else str(next(self._names))
        if look:
            self._viewers[client] = _Viewer(name, look, trio.current_time() + LOOK_SECONDS)
        for machine in self._outboxes:
            self._tell(machine, name, look)

    async def carry(self, machine: str, client: RemoteClient) -> None:
        outbox = self._outboxes[machine] = _Outbox()
        try:
            for viewer in self._present():
                self._tell(machine, viewer.name, viewer.look)
            while True:
                await outbox.posted.wait()
                outbox.posted = trio.Event()
                while outbox.unsent:
                    await client.post(outbox.unsent.pop(next(iter(outbox.unsent))))
        finally:
            if self._outboxes.get(machine) is outbox:
                del self._outboxes[machine]

    def _present(self) -> list[_Viewer]:
        return [each for each in self._viewers.values() if each.until > trio.current_time()]

    def _note_run(self, id: str, before: Run | None) -> None:
        """A page can show a run that it has just opened before the hub has listed it."""
        run = self._remote.find(id)
        if run and not before and run.machine in self._outboxes:
            for viewer in self._present():
                if viewer.look.run == id:
                    self._tell(run.machine, viewer.name, viewer.look)

    def _tell(self, machine: str, viewer: str, look: Look | None) -> None:
        """A machine learns nothing of what is looked at elsewhere."""
        outbox = self._outboxes[machine]
        run = look.run if look and look.run in self._remote.of(machine) else None
        inbox = bool(look and look.inbox)
        if run or inbox:
            outbox.concerned.add(viewer)
        elif viewer in outbox.concerned:
            outbox.concerned.remove(viewer)
        else:
            return
        outbox.unsent[viewer] = LookFor(viewer, run, inbox, gone=look is None)
        outbox.posted.set()
