"""machines.json: how each machine is reached, and what was last known of it."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field

from etabli.protocol.features import FEATURES
from etabli.protocol.replies.machines import Machine
from etabli.supervisor.setup.private_files import StoredFile, Versioned


class _Entry(Struct, frozen=True):
    name: str
    destination: str
    ssh_config: str | None = None
    program: str | None = None
    version: str | None = None
    lacks: tuple[str, ...] = ()
    max_runs: int = 0
    home: str = ""
    # None while it is connected.
    lost_at: float | None = None


class _Stored(Versioned):
    machines: list[_Entry] = field(default_factory=list)


class MachineStore:
    def __init__(self, state: Path) -> None:
        self._file = StoredFile(state / "machines.json", _Stored, "forgets the other machines")

    def rows(self, now: float) -> list[Machine]:
        return [
            Machine(
                name=each.name,
                destination=each.destination,
                ssh_config=each.ssh_config,
                program=each.program,
                state="connecting",
                since=each.lost_at or now,
                version=each.version,
                lacks=tuple(name for name in FEATURES if name in each.lacks),
                max_runs=each.max_runs,
                home=each.home,
            )
            for each in self._file.content.machines
        ]

    def save(self, rows: Iterable[Machine]) -> None:
        entries = [_entry_of(row) for row in rows]
        if entries != self._file.content.machines:
            self._file.update(machines=entries)


def _entry_of(row: Machine) -> _Entry:
    fields = {name: getattr(row, name) for name in _Entry.__struct_fields__ if name != "lost_at"}
    return _Entry(**fields, lost_at=row.since if row.state != "connected" else None)
