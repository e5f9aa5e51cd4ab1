"""Which notifications each run has had, and which are still due, kept for the next supervisor."""

import contextlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from etabli.protocol.events import Notification
from etabli.protocol.private.disk import Slate
from etabli.protocol.private.run_folder import runs_folder
from etabli.supervisor.setup.private_files import Versioned


class Progress(msgspec.Struct):
    # The `seq` of the latest summary that was taken into account.
    seq: int = 0
    # The pending requests that have had their notification.
    told: frozenset[str] = frozenset()
    # When, on the wall clock, they were last told of, and how many reminders they have had.
    told_at: float = 0
    reminders: int = 0
    has_worked: bool = False
    # The notification, not yet sent, that a turn or the run has ended.
    end: Notification | None = None
    # Whether the person was notified that this run's request keeps another run waiting for a place.
    is_known_to_block: bool = False
    # What it had spent when its cap was last notified.
    spent_at_cap: float = 0


class _Stored(Versioned):
    runs: dict[str, Progress] = msgspec.field(default_factory=dict)


class ProgressFile:
    """It is never synced, and its errors are ignored: losing it only repeats or drops a notification."""

    def __init__(self, state: Path) -> None:
        self._slate = Slate(state / "notified")
        self._runs = runs_folder(state)
        self._saved: object = {}

    def load(self) -> dict[str, Progress]:
        with contextlib.suppress(ValueError):
            stored = msgspec.json.decode(self._slate.read() or b"{}", type=_Stored)
            return {run: each for run, each in stored.runs.items() if (self._runs / run).is_dir()}
        return {}

    def save(self, runs: dict[str, Progress]) -> None:
        essentials = {run: replace(each, seq=0) for run, each in runs.items()}
        if essentials == self._saved:
            return
        with contextlib.suppress(OSError):
            self._slate.write(msgspec.json.encode(_Stored(runs=runs)))
            self._saved = essentials
