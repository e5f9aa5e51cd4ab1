"""Counts what the CLI spends, and stops it at the run's cap before its next request to the model.

The CLI's own `--max-budget-usd` is fixed as it starts, and drops the tool calls of the answer that
crosses it. So hooks ask for its total instead, which includes its subagents.
"""

import contextlib
import re

import trio
from claude_agent_sdk import HookCallback, HookInput, HookJSONOutput

from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Alert
from etabli.protocol.thread import STOPPED_AT_CAP
from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.sdk import messages
from etabli.workers.drivers.claude.sdk.cli import Control
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised, Events, RunUpdated, Spent

# Its answer is prose. `get_usage` has the total as a number, but also fetches the account's limits.
_COST_REQUEST = "get_session_cost"
_TOTAL = re.compile(r"\$(\d[\d,]*\.\d+)")
# That answer is rounded to the cent.
_ROUNDING = 0.005
# The longest that an interrupt waits for the prompt's hooks. Ours is quick, but a person's own can be slow.
_PROMPT_HOOK_SECONDS = 2


def _unpriced_models(model_usage: object) -> tuple[str, ...]:
    models = model_usage.items() if isinstance(model_usage, dict) else ()
    return tuple(model for model, figures in models if member(figures, "costBasis") == "unknown")


class Spending:
    def __init__(self, live: LiveState, control: Control, *, resumes: bool) -> None:
        self._live = live
        self._state = live.state
        self._control = control
        # The CLI's running total, as far as the run has counted it. A resume or a fork starts with one.
        self._counted = live.state.cost or 0.0
        self._knows_start = not resumes
        self._must_interrupt = False
        self._has_prompt_hook = False
        self._turn_has_asked_the_model = False

    def hooks(self) -> dict[str, HookCallback]:
        """The hooks to start the CLI with. One on prompts delays the first token, so it needs a cap."""
        self._has_prompt_hook = self._state.run.budget is not None
        events = ("PostToolBatch", "UserPromptSubmit") if self._has_prompt_hook else ("PostToolBatch",)
        return dict.fromkeys(events, self._before_request)

    async def until_past_prompt_hook(self) -> None:
        """An interrupt during our hook on a prompt would leave that prompt out of the transcript."""
        if self._has_prompt_hook:
            with trio.move_on_after(_PROMPT_HOOK_SECONDS):
                await self._live.until(lambda: self._turn_has_asked_the_model or not self._state.turn)

    def follow(self, message: messages.Message) -> Events:
        """These events must be applied before the message's own, or a queued prompt could pass the cap."""
        match message:
            case messages.Result():
                self._turn_has_asked_the_model = False
                yield self._count(message.total_cost_usd, _unpriced_models(message.model_usage))
            case messages.Reset():
                self._counted = 0
            case messages.Status(status="requesting"):
                self._turn_has_asked_the_model = True
                self._must_interrupt |= self._state.run.is_at_cap

    async def serve(self) -> None:
        """Interrupts a request past the cap that no hook of ours preceded, such as one after a Stop hook."""
        if not self._knows_start:
            start = await self._total()
            if start is not None and abs(start - self._counted) > _ROUNDING:
                self._counted = start
            self._knows_start = True
            self._live.wake()
        while True:
            await self._live.until(lambda: self._must_interrupt)
            self._must_interrupt = False
            if self._state.turn and self._state.run.is_at_cap:
                self._live.apply(RunUpdated(cut_at_cap=True))
                with contextlib.suppress(Refusal):
                    await self._control("interrupt")

    async def _before_request(self, _: HookInput, *__: object) -> HookJSONOutput:
        """The hook for a prompt, whoever sent it, and for the end of each batch of tools."""
        await self.measure()
        if not self._state.run.is_at_cap:
            return {}
        self._live.apply(RunUpdated(cut_at_cap=True))
        return {"continue_": False, "stopReason": STOPPED_AT_CAP}

    async def measure(self) -> None:
        """Asks the CLI for its total, if the run has a cap. Other runs are counted as each turn ends."""
        if self._state.run.budget is not None:
            await self._live.until(lambda: self._knows_start)
            if (total := await self._total()) is not None:
                self._live.apply(self._count(total))

    async def _total(self) -> float | None:
        with contextlib.suppress(Refusal):
            if found := _TOTAL.search(str((await self._control(_COST_REQUEST)).get("text"))):
                return float(found[1].replace(",", ""))
        if self._state.run.budget is not None and not self._live.end:
            self._live.apply(AlertRaised(Alert("unknown_message", _COST_REQUEST), is_minor=True))
        return None

    def _count(self, total: float, unpriced: tuple[str, ...] = ()) -> Spent:
        if not self._knows_start:
            return Spent(0, unpriced)
        more, self._counted = max(0, total - self._counted), max(total, self._counted)
        return Spent(more, unpriced)
