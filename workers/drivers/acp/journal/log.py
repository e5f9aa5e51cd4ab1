"""A journal as the `SessionLog` that workers/drivers/stored.py describes."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from etabli.protocol.agents import title_of
from etabli.protocol.thread import ImageData
from etabli.workers.drivers.acp.journal.lines import Added, Images, Turn, start_of
from etabli.workers.drivers.acp.journal.records import Record, records_of
from etabli.workers.drivers.acp.journal.thread import StoredThread
from etabli.workers.drivers.price_list import ReportedCost
from etabli.workers.drivers.stored import Folders, LastActivity, WholeReplay
from etabli.workers.text.lines import fingerprint


class JournalLog(StoredThread):
    is_track = False
    can_fork = False

    def session(self) -> str:
        return self.facts.session

    def agent(self) -> str:
        return self.facts.agent

    def speaker(self) -> str:
        return title_of(self.agent()) or "Agent"

    def cwd(self) -> str | None:
        return self.facts.began_in or None

    def last_activity(self) -> LastActivity:
        times = (line.at for line in self.lines_backward(start_of(Added)) if isinstance(line, Added))
        began, latest = self.facts.began_in, self.facts.cwd
        return LastActivity(next(times, None), Folders(began, began, "" if latest == began else latest))

    def is_listed_by_cli(self) -> bool:
        """Always true, or the page would offer Claude Code's command to resume the session."""
        return True

    def whole(self) -> WholeReplay:
        thread = {item.id: item for item in reversed(list(self.items_backward()))}
        tokens: dict[str, int] = {}
        skipped = 0
        for line, _ in self.lines_from(0):
            skipped += line is None
            if isinstance(line, Turn) and line.tokens:
                tokens[line.id] = line.tokens.output
        items = list(thread.values())
        return WholeReplay(self.session(), self.cwd(), items, sum(tokens.values()), skipped, self.agent())

    def track_files(self) -> list[Path]:
        return []

    def session_file(self) -> Path:
        return self.path

    def images(self, item: str | None = None) -> Iterator[tuple[str, list[ImageData]]]:
        start = start_of(Images) + (b"" if item is None else b'"id":' + msgspec.json.encode(item))
        met: set[str] = set()
        for line in self.lines_backward(start):
            if isinstance(line, Images) and item in (None, line.id) and line.id not in met:
                met.add(line.id)
                yield line.id, line.images

    def records_from(self, offset: int) -> Iterator[tuple[Record | None, int | None]]:
        return records_of(self.lines_from(offset), offset, self.session())

    def record_at(self, offset: int) -> None:
        """None of a journal's records stands alone."""

    def reported_costs(self) -> list[ReportedCost]:
        """A journal has no totals, since each turn's line holds its own cost."""
        return []

    def fingerprint(self, end: int, inode: int) -> int:
        return fingerprint(self._file, end, inode)
