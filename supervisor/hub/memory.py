"""What the hub remembers of each machine across restarts. If it is lost, a machine's runs are only missing
from the list until it connects."""

import contextlib
from pathlib import Path

import msgspec
import trio

from etabli.protocol.private.disk import write_private
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.hub.remote_runs import RemoteRuns
from etabli.supervisor.setup.private_files import Versioned, make_folder

# The pause between two saves. A run at work changes its row several times a second.
_SAVING_SECONDS = 5


class _Stored(Versioned):
    runs: tuple[Run, ...] = ()
    notified: int | None = None


class Memory:
    def __init__(self, state: Path, remote: RemoteRuns) -> None:
        # For each machine, the number of its last notification that was passed on.
        self.notified: dict[str, int] = {}
        self._folder = state / "machine-runs"
        self._remote = remote
        self._unsaved: set[str] = set()
        self._changed = trio.Event()
        self._writing = trio.Lock()

    def load(self, machine: str) -> None:
        with contextlib.suppress(OSError, ValueError, Refusal):
            stored = msgspec.json.decode(self._file_of(machine).read_bytes(), type=_Stored)
            if stored.version == _Stored().version:
                self._remote.replace_all(machine, stored.runs)
                if stored.notified is not None:
                    self.notified[machine] = stored.notified

    def forget(self, machine: str) -> None:
        self._remote.replace_all(machine, ())
        self.notified.pop(machine, None)
        self.note(machine)
        with contextlib.suppress(OSError):
            self._file_of(machine).unlink()

    def note(self, machine: str) -> None:
        self._unsaved.add(machine)
        self._changed.set()

    async def keep(self) -> None:
        try:
            while True:
                await self._changed.wait()
                self._changed = trio.Event()
                await self._save_all()
                await trio.sleep(_SAVING_SECONDS)
        finally:
            with trio.CancelScope(shield=True):
                await self._save_all()

    async def save(self, machine: str) -> None:
        with trio.CancelScope(shield=True):
            async with self._writing:
                self._unsaved.discard(machine)
                stored = _Stored(
                    runs=(*self._remote.of(machine).values(),), notified=self.notified.get(machine)
                )
                await trio.to_thread.run_sync(self._write, machine, stored)

    async def _save_all(self) -> None:
        for machine in [*self._unsaved]:
            await self.save(machine)

    def _write(self, machine: str, stored: _Stored) -> None:
        with contextlib.suppress(OSError):
            if stored == _Stored():
                self._file_of(machine).unlink()
            else:
                make_folder(self._folder)
                write_private(self._file_of(machine), msgspec.json.encode(stored))

    def _file_of(self, machine: str) -> Path:
        return self._folder / f"{machine}.json"
