"""The schedules' files. Memory holds a small row for each, and the rest is read when it is needed."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
import structlog
import trio

from etabli.protocol.commands import Schedule
from etabli.protocol.private.disk import sync_path, write_private
from etabli.protocol.private.queued_images import Images, QueuedImages, check_images_fit
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.schedules import ScheduleKind
from etabli.supervisor.schedules.entries import ENTRY_VERSION, Entry, has_left

log = structlog.get_logger()
_decoder = msgspec.json.Decoder(Entry)

# How many files are written at once. A thousand schedules can be due in the same second.
_WRITERS = 4


@dataclass(slots=True)
class Row:
    kind: ScheduleKind = "cron"
    work: str | None = None
    cron: str | None = None
    next: float | None = None
    # When its one message reached its run, if it has.
    sent_at: float | None = None


class Store:
    def __init__(self, state: Path) -> None:
        self.rows: dict[str, Row] = {}
        self._folder = state / "schedules"
        self._images = QueuedImages(self._folder / "images")
        # The entries that could not be written, as on a full disk. They are read from here until a save
        # works.
        self.unsaved: dict[str, Entry] = {}
        self._writers = trio.CapacityLimiter(_WRITERS)

    def find_files(self) -> list[str]:
        """Gives the ids of the stored schedules. Each gets an empty row, which is never due, until `note`
        fills it in."""
        with contextlib.suppress(OSError), os.scandir(self._folder) as files:
            names = (each.name for each in files if each.name.endswith(".json"))
            self.rows = {name.removesuffix(".json"): Row() for name in names}
        self._images.keep_only(self.rows)
        return list(self.rows)

    def read(self, id: str) -> Entry:
        """Refuses a damaged file. Every change starts with a read, so such a file is never written over."""
        if id not in self.rows:
            raise Refusal("unknown_schedule", id)
        if id in self.unsaved:
            return self.unsaved[id]
        with contextlib.suppress(OSError, ValueError):
            entry = _decoder.decode(self._file(id).read_bytes())
            if entry.version == ENTRY_VERSION and entry.schedule.id == id and _is_whole(entry):
                return entry
        raise Refusal("schedule_damaged", self._file(id))

    def note(self, schedule: Schedule) -> None:
        is_sent = has_left(schedule) and schedule.firings[-1].result != "sending"
        sent_at = schedule.firings[-1].fired_at if is_sent else None
        self.rows[schedule.id] = Row(schedule.kind, schedule.work, schedule.cron, schedule.next, sent_at)

    async def save(self, entry: Entry, *, or_refuse: bool) -> None:
        """Waits for the disk. What cannot be written is refused, or else kept in memory."""
        id = entry.schedule.id
        try:
            await trio.to_thread.run_sync(self._write, entry, limiter=self._writers)
            self.unsaved.pop(id, None)
        except OSError as error:
            if or_refuse:
                raise Refusal.unwritable(self._folder, error) from error
            if id not in self.unsaved:
                log.warning("schedule not saved", schedule=id, error=error.strerror)
            self.unsaved[id] = entry
        self.note(entry.schedule)

    async def remove(self, id: str) -> None:
        try:
            self._file(id).unlink(missing_ok=True)
        except OSError as error:
            raise Refusal.unwritable(self._folder, error) from error
        self.rows.pop(id, None)
        self.unsaved.pop(id, None)
        self.drop_images(id)
        await trio.to_thread.run_sync(sync_path, self._folder, limiter=self._writers)

    async def keep_images(self, id: str, images: Images) -> None:
        check_images_fit(self._images.size(), images)
        try:
            self._make_folder()
            await trio.to_thread.run_sync(self._images.write, id, images)
        except OSError as error:
            raise Refusal.unwritable(self._folder, error) from error

    def images(self, id: str) -> Images:
        return self._images.read(id)

    def drop_images(self, id: str) -> None:
        with contextlib.suppress(OSError):
            (self._folder / "images" / id).unlink()

    def _write(self, entry: Entry) -> None:
        self._make_folder()
        write_private(self._file(entry.schedule.id), msgspec.json.encode(entry))

    def _make_folder(self) -> None:
        if not self._folder.is_dir():
            self._folder.mkdir(mode=0o700, exist_ok=True)
            sync_path(self._folder.parent)

    def _file(self, id: str) -> Path:
        return self._folder / f"{id}.json"


def _is_whole(entry: Entry) -> bool:
    schedule = entry.schedule
    has_a_time = (schedule.cron is None) != (schedule.at is None)
    has_a_target = (schedule.run is None) != (schedule.opening is None)
    return has_a_time and has_a_target and bool(schedule.firings or not entry.progress)
