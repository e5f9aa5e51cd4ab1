"""Claude Code's stored sessions, behind the interface of workers/drivers/stored.py."""

from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.thread import ImageData, Tool
from etabli.workers.drivers.claude.files import (
    all_files,
    config_folder,
    find_transcript,
    projects_folder,
    saved_output,
    tracks_under,
)
from etabli.workers.drivers.claude.transcript import session as facts
from etabli.workers.drivers.claude.transcript.catalogue import latest_sessions, recent_projects
from etabli.workers.drivers.claude.transcript.checkpoints import own_edits
from etabli.workers.drivers.claude.transcript.costs import noted_costs, read_reported
from etabli.workers.drivers.claude.transcript.items import images_by_item, target_key
from etabli.workers.drivers.claude.transcript.reader import Transcript
from etabli.workers.drivers.claude.transcript.records import RowRecord
from etabli.workers.drivers.claude.transcript.tracks import calls_leading_to, find_track
from etabli.workers.drivers.price_list import ReportedCost
from etabli.workers.text.ids import is_plain_id


class _Log(Transcript):
    name = facts.name
    opening_words = facts.opening_words
    title = facts.title
    last_activity = facts.last_activity
    is_listed_by_cli = facts.is_listed_by_cli
    _has_met_totals = False

    def session_file(self) -> Path:
        if not self.is_track:
            return self.path
        project, *inner = self.path.parent.relative_to(projects_folder()).parts
        # An older CLI kept a track beside its session's file, and not in a folder named after the session.
        return projects_folder() / project / f"{inner[0] if inner else self.session()}.jsonl"

    def track_files(self) -> list[Path]:
        agents = {str(row.result_details.agent_id or "") for row in self.rows_holding('"agentId"')}
        beside = (self.path.with_name(f"agent-{each}.jsonl") for each in sorted(agents) if is_plain_id(each))
        return [*map(Path, tracks_under(self.path.with_suffix("") / "subagents")), *beside]

    def images(self, item: str | None = None) -> Iterator[tuple[str, list[ImageData]]]:
        for row in self.rows_holding('"image"' if item is None else f'"{item}"'):
            yield from (each for each in images_by_item(row) if item in (None, each[0]))

    def records_from(self, offset: int) -> Iterator[tuple[RowRecord | None, int | None]]:
        for row, end in self.rows_from(offset):
            if row and row.type == "cost-state":
                self._has_met_totals = True
            yield RowRecord(row) if row else None, end

    def reported_costs(self) -> list[ReportedCost]:
        return read_reported(facts.reported_usage(self, is_known_to_exist=self._has_met_totals))


class ClaudeReader:
    agent_name = "Claude"
    open_log = staticmethod(_Log.open)
    config_folder = staticmethod(config_folder)
    all_files = staticmethod(all_files)
    find_transcript = staticmethod(find_transcript)
    find_track = staticmethod(find_track)
    calls_leading_to = staticmethod(calls_leading_to)
    recent_projects = staticmethod(recent_projects)
    latest_sessions = staticmethod(latest_sessions)
    saved_output = staticmethod(saved_output)
    target_key = staticmethod(target_key)
    noted_costs = staticmethod(noted_costs)
    own_edits = staticmethod(own_edits)

    def starts_subagent(self, call: Tool) -> bool:
        return call.tool in ("Agent", "Task")

    def shown_result(self, call: Tool) -> str | None:
        """A subagent that goes to the background returns only advice to the model, which is not shown."""
        is_advice = self.starts_subagent(call) and (call.result or "").startswith("Async agent launched")
        return None if is_advice else call.result
