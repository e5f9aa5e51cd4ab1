"""Where one session's time and tokens went. Everything in its files counts, rewound turns included."""

import contextlib
from pathlib import Path

from msgspec.structs import astuple, replace

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.history import Incident, SessionReport, Spend, ToolUse
from etabli.protocol.thread import Notice, Prompt, Tool
from etabli.workers.drivers.price_list import Charge
from etabli.workers.drivers.stored import SessionRecord, ToolResult
from etabli.workers.helpers.index.prices import Prices
from etabli.workers.helpers.index.usage import add_to
from etabli.workers.helpers.sessions import open_log

_DETAIL_CHARS = 300
_INCIDENTS_LISTED = 500


class _Tally:
    def __init__(self) -> None:
        self.prompts = 0
        self.seconds = {"model": 0.0, "tools": 0.0, "person": 0.0}
        self.tools: dict[str, ToolUse] = {}
        self.incidents: list[Incident] = []
        # By whether they are a subagent's, and then by id.
        self._charges: dict[bool, dict[str, Charge]] = {False: {}, True: {}}
        self._calls: dict[str, tuple[ToolUse, float | None]] = {}
        self._seen: set[str | None] = set()
        # The latest time seen so far. Timestamps can be out of order, so it only moves forward.
        self._clock = 0.0

    def add(self, record: SessionRecord, in_track: bool) -> None:
        charges, at = self._charges[in_track], record.at
        for charge in record.charges(at or self._clock):
            if charge.counts.output >= charges.get(charge.id, charge).counts.output:
                charges[charge.id] = charge
        if record.id in self._seen:
            return
        self._seen.add(record.id)
        self._note_items(record, in_track)
        if incident := record.incident():
            self.incidents.append(incident)
        if at and not in_track and (actor := record.actor()):
            self.seconds[actor] += max(0, at - (self._clock or at))
            self._clock = max(self._clock, at)

    def spend(self, session: str, prices: Prices, *, in_tracks: bool) -> Spend:
        spend = Spend()
        for _, _, model, counts, listed, is_reported in map(astuple, self._charges[in_tracks].values()):
            add_to(
                spend, 1, counts, listed if is_reported else prices.cost_of(session, model, counts, listed)
            )
        return spend

    def _note_items(self, record: SessionRecord, in_track: bool) -> None:
        for item in record.items:
            match item:
                case Tool():
                    use = self.tools.setdefault(item.tool, ToolUse(item.tool))
                    use.calls += 1
                    self._calls[item.id] = use, record.at
                case ToolResult():
                    self._note_result(item, record.at, in_track)
                case Prompt() if not in_track:
                    self.prompts += 1
                case Notice(code="api_error" | "no_credentials"):
                    self.incidents.append(Incident("error", record.at, item.text))

    def _note_result(self, result: ToolResult, at: float | None, in_track: bool) -> None:
        use, called_at = self._calls.pop(result.call, (ToolUse(""), None))
        use.seconds += max(0, at - called_at) if at and called_at else 0
        use.result_chars += len(result.fields["result"])
        if result.fields["failed"]:
            use.failures += 1
            use.last_error = result.fields["result"][:_DETAIL_CHARS]
            use.last_failed_call = None if in_track else result.call


def report(path: Path, prices: Prices | None = None) -> SessionReport:
    prices = prices or Prices({}, {}, ())
    tally, damaged = _Tally(), 0
    with open_log(path) as log:
        title, cwd, agent, tracks = log.title(), log.cwd(), log.agent(), log.track_files()
        for record, _ in log.records_from(0):
            damaged += record is None
            if record:
                tally.add(record, record.by_subagent)
        prices.add_report(path.stem, log.reported_costs())
    for track in tracks:
        with contextlib.suppress(Refusal), open_log(track) as log:
            for record, _ in log.records_from(0):
                if record:
                    tally.add(record, in_track=True)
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
        [replace(each, detail=each.detail[:_DETAIL_CHARS]) for each in incidents],
        damaged,
        agent,
    )
