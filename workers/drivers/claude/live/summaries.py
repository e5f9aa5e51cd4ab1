"""Gives a live run the summaries of its turns: the transcript's, with the costs that the CLI reports."""

from etabli.protocol.run import COST_DIGITS
from etabli.protocol.thread import Text, Thinking, Tool, TurnSummary
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.turn_costs import Costs, note_cost, with_costs
from etabli.workers.state.events import TurnSummarised


class TurnSummaries:
    def __init__(self, live: LiveState) -> None:
        self._live = live
        self._state = live.state
        self._costs: Costs = {}
        # Summaries that were read before their turn was over, as happens during a Stop hook.
        self._held: dict[str, TurnSummary] = {}

    @property
    def known(self) -> frozenset[str]:
        """The id of the last item of each turn that already has its summary."""
        return frozenset(each.item for each in self._state.turns)

    def publish(self, read: list[TurnSummary]) -> None:
        """Publishes each summary whose turn is over, and holds the others for a later call."""
        self._held |= {each.id: each for each in read}
        turn = self._state.turn
        over = [each for each in self._held.values() if not turn or (each.ended_at or 0) < turn.started_at]
        if over:
            self._held = {id: each for id, each in self._held.items() if each not in over}
            self._live.apply(map(TurnSummarised, with_costs(over, self._costs)))

    async def count_costs(self) -> None:
        """Works out each turn's cost from the running total that the CLI reports as it ends."""
        state, priced = self._state, self._last_of_agent()
        # A resume or a fork starts from an earlier total, which may not be known here.
        before = state.cost if state.thread or state.run.forked_from else 0
        while True:
            await self._until_cost_changes()
            item, total = self._last_of_agent(), state.cost or 0
            if item and item != priced and before is not None and total > before:
                self._note(item, round(total - before, COST_DIGITS))
            before, priced = total, item

    async def _until_cost_changes(self) -> None:
        cost = self._state.cost
        await self._live.until(lambda: self._state.cost != cost)

    def _last_of_agent(self) -> str | None:
        said = (each.id for each in reversed(self._state.thread) if isinstance(each, Text | Thinking | Tool))
        return next(said, None)

    def _note(self, item: str, dollars: float) -> None:
        run = self._state.run
        self._costs[item] = dollars
        note_cost(run.session or "", item, dollars, run.forked_from)
        self.publish([each for each in self._state.turns if each.item == item])
