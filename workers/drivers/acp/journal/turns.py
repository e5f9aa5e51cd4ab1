"""Sums up a turn as it goes."""

from msgspec.structs import astuple

from etabli.protocol.run import COST_DIGITS
from etabli.protocol.state import TurnResult
from etabli.protocol.thread import Item, Text, Thinking, Tool, TurnSummary
from etabli.workers.drivers.acp.journal.edits import files_of, has_succeeded
from etabli.workers.drivers.acp.journal.lines import Tokens, Turn

_FILES_NAMED = 50


class TurnTally:
    def __init__(self, id: str, started_at: float, cost_before: float | None) -> None:
        self._id = id
        self._started_at = self._at = started_at
        self._cost_before = cost_before or 0
        self._cost: float | None = None
        self._tokens: Tokens | None = None
        self._result: TurnResult | None = None
        # The last item that the agent added.
        self._last: str | None = None
        self._files: dict[str, None] = {}

    @property
    def is_over(self) -> bool:
        return self._result is not None

    def take(self, item: Item, *, is_new: bool) -> None:
        if is_new and isinstance(item, Text | Thinking | Tool) and not self.is_over:
            self._last = item.id
        if isinstance(item, Tool) and has_succeeded(item):
            self._files |= dict.fromkeys(files_of(item))

    def count(self, tokens: Tokens) -> None:
        self._tokens = Tokens(*map(sum, zip(astuple(self._tokens or Tokens()), astuple(tokens), strict=True)))

    def price(self, total: float) -> None:
        """Takes the session's total cost. If that total has fallen, this turn's cost is unknown."""
        self._cost = round(total - self._cost_before, COST_DIGITS) if total >= self._cost_before else None

    def end(self, result: TurnResult, at: float) -> None:
        self._result, self._at = result, at

    def line(self, model: str | None) -> Turn:
        return Turn(
            id=self._id,
            at=self._at,
            model=model,
            result=self._result,
            tokens=self._tokens,
            cost=self._cost,
            summary=self._summary(),
        )

    def _summary(self) -> TurnSummary | None:
        if not (self.is_over and self._last):
            return None
        files = tuple(self._files)
        return TurnSummary(
            id=self._id,
            item=self._last,
            ended_at=self._at,
            seconds=round(max(0, self._at - self._started_at), 3),
            cost=self._cost,
            files=files[:_FILES_NAMED],
            more_files=len(files[_FILES_NAMED:]),
        )
