"""Where one session's time and tokens went. Everything in its files counts, rewound turns included."""

import contextlib
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import Incident, SessionReport, Spend, ToolUse
from etabli.protocol.thread import Command, Notice, Prompt, Tool
from etabli.workers.drivers.claude.files import member, tracks_under
from etabli.workers.drivers.claude.transcript import facts
from etabli.workers.drivers.claude.transcript.costs import Charge, charges_of
from etabli.workers.drivers.claude.transcript.items import ToolResult, read_row
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row
from etabli.workers.helpers.index.prices import Prices
from etabli.workers.helpers.index.usage import Priced, added
from etabli.workers.text.ids import is_plain_id

_DETAIL_CHARS = 300
_INCIDENTS_LISTED = 500


class _Tally:
    def __init__(self) -> None:
        self.prompts = 0
        self.seconds = {"model": 0.0, "tools": 0.0, "person": 0.0}
        self.tools: dict[str, ToolUse] = {}
        self.incidents: list[Incident] = []
        self.agents: set[str] = set()
        self._charges: dict[bool, dict[str, Charge]] = {False: {}, True: {}}
        self._calls: dict[str, tuple[ToolUse, float | None]] = {}
        self._seen: set[str | None] = set()
        # Timestamps can be out of order, so this only ever moves forward.
        self._clock = 0.0

    def add(self, row: Row, in_track: bool) -> None:
        charges = self._charges[in_track]
        for charge in charges_of(row, row.at or self._clock):
            if charge.counts.output >= charges.get(charge.id, charge).counts.output:
                charges[charge.id] = charge
        if row.uuid in self._seen:
            return
        self._seen.add(row.uuid)
        self.agents.add(str(row.result_details.agent_id or ""))
        whose = self._note_entries(row, in_track) or self._note_system(row)
        if whose and row.at and not in_track:
            self.seconds[whose] += max(0, row.at - (self._clock or row.at))
            self._clock = max(self._clock, row.at)

    def spend(self, session: str, prices: Prices, *, in_tracks: bool) -> Spend:
        parts = (
            Priced(1, counts, prices.cost_of(session, model, counts, listed))
            for _, _, model, counts, listed in self._charges[in_tracks].values()
        )
        return Spend(**added(parts))

    def _note_entries(self, row: Row, in_track: bool) -> str | None:
        """Whose time ends with this row."""
        whose = "model" if row.type == "assistant" else None
        for entry in read_row(row):
            match entry:
                case Tool():
                    use = self.tools.setdefault(entry.tool, ToolUse(entry.tool))
                    use.calls += 1
                    self._calls[entry.id] = use, row.at
                case ToolResult():
                    self._note_result(entry, row.at, in_track)
                    whose = "tools"
                case Prompt() | Command() if not in_track:
                    self.prompts += isinstance(entry, Prompt)
                    whose = "person" if row.type != "attachment" else None
                case Notice(code="task") if row.type == "user":
                    whose = "tools"
                case Notice(code="api_error" | "no_credentials"):
                    self.incidents.append(Incident("error", row.at, entry.text[:_DETAIL_CHARS]))
        return whose

    def _note_result(self, result: ToolResult, at: float | None, in_track: bool) -> None:
        use, called_at = self._calls.pop(result.call, (ToolUse(""), None))
        use.seconds += max(0, at - called_at) if at and called_at else 0
        use.result_chars += len(result.fields["result"])
        if result.fields["failed"]:
            use.failures += 1
            use.last_error = result.fields["result"][:_DETAIL_CHARS]
            use.last_failed_call = None if in_track else result.call

    def _note_system(self, row: Row) -> str | None:
        if row.subtype == "api_error":
            cause = (
                member(row.error, "formatted") or member(row.error, "message") or member(row.error, "status")
            )
            self.incidents.append(Incident("retry", row.at, str(cause or "")[:_DETAIL_CHARS]))
            return "model"
        if row.subtype == "compact_boundary":
            self.incidents.append(
                Incident("compaction", row.at, str(member(row.compact_metadata, "trigger") or ""))
            )
        return None


def report(path: Path, prices: Prices | None = None) -> SessionReport:
    prices = prices or Prices({}, {}, ())
    tally, damaged = _Tally(), 0
    with open_transcript(path) as transcript:
        title, cwd = facts.title(transcript), transcript.cwd()
        has_totals = False
        for row in transcript.rows():
            damaged += row is None
            if row:
                tally.add(row, bool(row.is_sidechain))
                has_totals = has_totals or row.type == facts.TOTALS_ROW
        prices.follow(path.stem, facts.reported_usage(transcript, is_known_to_exist=has_totals))
    beside = (path.with_name(f"agent-{agent}.jsonl") for agent in sorted(tally.agents) if is_plain_id(agent))
    for track in [*(Path(entry.path) for entry in tracks_under(path.with_suffix("") / "subagents")), *beside]:
        with contextlib.suppress(Refusal), open_transcript(track) as transcript:
            for row in filter(None, transcript.rows()):
                tally.add(row, in_track=True)
    tools = sorted(tally.tools.values(), key=lambda use: (-use.failures, -use.seconds))
    incidents = sorted(tally.incidents, key=lambda incident: incident.at or 0)[-_INCIDENTS_LISTED:]
    return SessionReport(
        title,
        cwd,
        tally.prompts,
        tally.seconds,
        tally.spend(path.stem, prices, in_tracks=False),
        tally.spend(path.stem, prices, in_tracks=True),
        tools,
        incidents,
        damaged,
    )
