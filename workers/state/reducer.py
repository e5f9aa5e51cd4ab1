"""What the two kinds of run keep alike in their state. No I/O, and time is an input.

A prompt waits in our queue, where it can be edited, until the CLI is free. It is then marked as
`sending`, and leaves the queue when the CLI has started it.
"""

import itertools
from collections.abc import Iterable

from msgspec.structs import replace

from etabli.protocol.limits import WINDOW_ITEMS
from etabli.protocol.patches import Patch
from etabli.protocol.state import MODES, Alert, Phase, Queued, RunState, Status, ToolInFlight, Turn
from etabli.protocol.thread import Decision, Image, Item
from etabli.workers.drivers.claude.live.background import BackgroundWork, Timeouts
from etabli.workers.drivers.claude.live.timers import Timers
from etabli.workers.state.store import Store


class Reducer:
    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        self.state = state
        self.store = Store(state)
        self.background = BackgroundWork(self.store, timeouts)
        self.timers = Timers(self.store)
        # The prompt of the present turn, for as long as it may be missing from the transcript.
        self.started: Queued | None = None
        # The CLI is in a mode that must not be: its worker has to put it back.
        self.mode_forbidden = False
        self._images: tuple[Image, ...] = ()
        self._own_turns = itertools.count(1)

    def take_patches(self) -> list[Patch]:
        """Ends a batch of changes."""
        run, timers = self.state.run, len(self.state.timers)
        status, asking = self._status(), tuple(request.id for request in self.state.requests)
        if (status, asking, timers) != (run.state, run.asking, run.timers):
            self.store.set_run(state=status, asking=asking, timers=timers)
        return self.store.take_patches()

    def due_prompt(self) -> Queued | None:
        """The head of the queue, unless it is held."""
        queue = self.state.queue
        return queue[0] if queue and queue[0].held_until is None else None

    def next_prompt(self) -> Queued | None:
        """The prompt to hand to the CLI now."""
        due = self.due_prompt()
        free = due and not due.sending and self.state.turn is None and not self.state.run.stopping
        return due if free else None

    def is_under_way(self, turn: str) -> bool:
        """Whether it is the present turn, or the prompt that is about to be."""
        present = self.state.turn or self.due_prompt()
        return present is not None and present.id == turn

    def open_turn(self, prompt: str | None, now: float, phase: Phase = "requesting") -> None:
        self.store.set("turn", Turn(prompt, now, phase, id=prompt or f"own-{next(self._own_turns)}"))

    def hand_over(self, prompt: str, images: tuple[Image, ...]) -> None:
        self._images = images
        self.store.update("queue", prompt, sending=True)

    def confirm_first_mode(self, mode: object) -> None:
        asked = self.state.run.mode
        self.confirm_mode(mode)
        if self.state.run.mode != asked:
            self.store.set("alert", Alert("mode_refused", asked))

    def confirm_mode(self, mode: object) -> None:
        if mode is not None:
            mode = "default" if mode == "manual" else mode
            self.mode_forbidden = mode not in MODES
            if not self.mode_forbidden:
                self.store.set_run(mode=mode)

    def unstored(self) -> list[Item]:
        """The prose of the thread that the transcript has not shown yet."""
        return []

    def has_gap(self) -> bool:
        """Whether the transcript has gone on past some of that prose."""
        return False

    def decided(self, decision: Decision) -> None:
        """Older ones come with the pages of the thread that they belong to."""
        self.store.upsert("decisions", decision)
        del self.state.decisions[:-WINDOW_ITEMS]

    def mcp_call(self) -> str | None:
        """The call that an MCP server's question interrupts, unless there is any doubt."""
        calls = [tool.call for tool in self._tools() if tool.tool.startswith("mcp__")]
        return calls[0] if len(calls) == 1 else None

    def restart_timer(self, call: str | None, now: float) -> None:
        """The wait for a person is no part of a tool's time."""
        self._set_tools(replace(tool, since=now) if tool.call == call else tool for tool in self._tools())

    def _tools(self) -> tuple[ToolInFlight, ...]:
        return self.state.turn.tools if self.state.turn else ()

    def _set_tools(self, tools: Iterable[ToolInFlight]) -> None:
        if self.state.turn:
            self.store.set("turn", replace(self.state.turn, tools=tuple(tools)))

    def _status(self) -> Status:
        if self.state.requests:
            return "waiting"
        return "working" if self.state.turn or self.due_prompt() or self.state.agents else "ready"
