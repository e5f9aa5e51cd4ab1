"""What has been told of each run and what is still to be, kept for the next supervisor."""

import contextlib
from pathlib import Path

import msgspec

from etabli.protocol.events import Notification
from etabli.protocol.private.disk import Slate
from etabli.protocol.private.run_folder import runs_folder
from etabli.supervisor.setup.private_files import Versioned


class Progress(msgspec.Struct):
    # The number of the run's state that this goes by.
    seq: int = 0
    # Its pending requests that were told.
    told: frozenset[str] = frozenset()
    has_worked: bool = False
    # The end of a turn, or of the run, that is still to be told.
    end: Notification | None = None


class _Stored(Versioned):
    runs: dict[str, Progress] = msgspec.field(default_factory=dict)


class ProgressFile:
    """Losing it costs a notification too many or too few, so it stops nothing and waits for no disk."""

    def __init__(self) -> None:
        self._slate: Slate | None = None
        self._saved: object = {}

    def open(self, state: Path) -> dict[str, Progress]:
        self._slate = Slate(state / "notified")
        with contextlib.suppress(ValueError):
            stored = msgspec.json.decode(self._slate.read() or b"{}", type=_Stored)
            return {run: each for run, each in stored.runs.items() if (runs_folder(state) / run).is_dir()}
        return {}

    def save(self, runs: dict[str, Progress]) -> None:
        essentials = {run: (each.told, each.has_worked, each.end) for run, each in runs.items()}
        if self._slate is None or essentials == self._saved:
            return
        with contextlib.suppress(OSError):
            self._slate.write(msgspec.json.encode(_Stored(runs=runs)))
            self._saved = essentials
