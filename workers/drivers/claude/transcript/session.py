"""What a transcript says of its session as a whole. Most of it is read from the file's two ends."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import KIB, MIB
from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.thread import Command, ImageData, Notice
from etabli.workers.drivers.claude import files
from etabli.workers.drivers.claude.files import is_named_after, member, parse_json, read_object
from etabli.workers.drivers.claude.transcript.costs import read_reported
from etabli.workers.drivers.claude.transcript.items import images_by_item, read_row
from etabli.workers.drivers.claude.transcript.reader import Transcript
from etabli.workers.drivers.claude.transcript.records import RowRecord
from etabli.workers.drivers.claude.transcript.rows import Row, decode_row
from etabli.workers.drivers.price_list import ReportedCost
from etabli.workers.drivers.stored import Folders, LastActivity
from etabli.workers.text.titles import as_preview, as_title, first_words

_HEAD_ROWS = 200
# The CLI writes titles and totals again from time to time, so that they stay near the end.
_TAIL_BYTES = MIB // 4
# The CLI's own session list reads this much. We use it for the facts that a list needs of every file.
_SHORT_TAIL_BYTES = 64 * KIB
_LONG_TAIL_BYTES = 16 * MIB
_SDK_ENTRYPOINTS = ("sdk-cli", "sdk-py", "sdk-ts")


class Session(Transcript):
    """Claude Code's `SessionLog`, which workers/drivers/stored.py describes."""

    can_fork = True
    # Whether `records_from` has met the CLI's totals. They are then looked for however far back they are.
    _has_met_totals = False

    def agent(self) -> str:
        return DEFAULT_AGENT

    def speaker(self) -> str:
        return "Claude"

    def name(self) -> str:
        """The name that the person gave the session, or else the CLI. Empty if it has none."""
        beside = self.path.with_suffix("") / "custom-title.json"
        # One reading finds both `customTitle` and `aiTitle`.
        lines = list(self.lines_holding('Title"', _TAIL_BYTES))
        custom, guessed = (member(_first_with(key, lines), key) for key in ("customTitle", "aiTitle"))
        if given := custom or member(read_object(beside), "customTitle"):
            return as_title(str(given))
        return as_preview(str(guessed or ""))

    def title(self) -> str:
        return self.name() or self.opening_words()

    def opening_words(self) -> str:
        rows = (row for row in itertools.islice(self.rows(), _HEAD_ROWS) if row and not row.is_sidechain)
        return first_words(item for row in rows for item in read_row(row))

    def cost(self) -> float | None:
        dollars = self._last("totalCostUSD")
        return dollars if isinstance(dollars, int | float) else None

    def reported_costs(self) -> list[ReportedCost]:
        """Empty if the CLI had to guess a price, since it does not say which."""
        lines = self.lines_holding('"modelUsage"', None if self._has_met_totals else _SHORT_TAIL_BYTES)
        totals = _first_with("modelUsage", lines)
        return [] if member(totals, "hasUnknownModelCost") else read_reported(member(totals, "modelUsage"))

    def context_used(self) -> int | None:
        """The size of the last request and of its answer, unless a compaction has followed."""
        for row in self.rows_holding("{", 4 * _TAIL_BYTES):
            if row.subtype == "compact_boundary":
                return None
            if row.context and not row.is_sidechain:
                return row.context
        return None

    def is_listed_by_cli(self) -> bool:
        """`claude --resume` lists no session that the SDK began, whichever program went on with it."""
        with self.path.open("rb", buffering=_SHORT_TAIL_BYTES) as file:
            first = member(_first_with("entrypoint", file.readlines(_SHORT_TAIL_BYTES)), "entrypoint")
        return (first or self._last("entrypoint", _SHORT_TAIL_BYTES)) not in _SDK_ENTRYPOINTS

    def last_activity(self) -> LastActivity:
        began, last = self.cwd() or "", self._last_message()
        latest = last.cwd or began
        present = self._present_folder(began, latest)
        # A subfolder is only the agent's own `cd`. Any other folder is one where the session was resumed.
        is_inside = latest in (began, present) or any(map(PurePath(latest).is_relative_to, (began, present)))
        return LastActivity(last.at, Folders(began, present, "" if is_inside else latest))

    def session_file(self) -> Path:
        if not self.is_track:
            return self.path
        project, *inner = self.path.parent.relative_to(files.projects_folder()).parts
        # An older CLI kept a track beside its session's file, and not in a folder named after the session.
        return files.projects_folder() / project / f"{inner[0] if inner else self.session()}.jsonl"

    def track_files(self) -> list[Path]:
        agents = {str(row.result_details.agent_id or "") for row in self.rows_holding('"agentId"')}
        beside = (self.path.with_name(f"agent-{each}.jsonl") for each in sorted(agents) if is_plain_id(each))
        return [*map(Path, files.tracks_under(self.path.with_suffix(""))), *beside]

    def images(self, item: str | None = None) -> Iterator[tuple[str, list[ImageData]]]:
        for row in self.rows_holding('"image"' if item is None else f'"{item}"'):
            yield from (each for each in images_by_item(row) if item in (None, each[0]))

    def records_from(self, offset: int) -> Iterator[tuple[RowRecord | None, int | None]]:
        for row, end in self.rows_from(offset):
            if row and row.type == "cost-state":
                self._has_met_totals = True
            yield RowRecord(row) if row else None, end

    def record_at(self, offset: int) -> RowRecord | None:
        self._file.seek(offset)
        row = decode_row(next((line for line in self._file if not line.isspace()), b""))
        return RowRecord(row) if row else None

    def _last(self, key: str, within: int = _TAIL_BYTES) -> Any:
        return member(_first_with(key, self.lines_holding(f'"{key}"', within)), key)

    def _last_message(self) -> Row:
        """Finds the last message. A command such as /rename counts only if the session has nothing else."""
        command = None
        for row in self.rows_holding('"message"', _LONG_TAIL_BYTES):
            if not row.is_sidechain and (entries := list(read_row(row))):
                if row.type == "assistant" or not all(isinstance(each, Command | Notice) for each in entries):
                    return row
                command = command or row
        return command or Row()

    def _present_folder(self, began: str, latest: str) -> str:
        kept_in = self.path.parent.name
        has_moved = not is_named_after(kept_in, began)
        stamp = self._last("relocatedCwd", _LONG_TAIL_BYTES if has_moved else _SHORT_TAIL_BYTES)
        if isinstance(stamp, str):
            return stamp
        # With no `relocatedCwd`, a file that moved was moved by hand, as when people rename a project.
        return latest if has_moved and is_named_after(kept_in, latest) else began


def _first_with(key: str, lines: Iterable[bytes]) -> Any:
    """The first of these rows that has a value under the key, or None."""
    rows = (parse_json(line) for line in lines if key.encode() in line)
    return next((row for row in rows if member(row, key)), None)
