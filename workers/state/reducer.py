"""Folds events into a run's state, and gives the patches that tell of it. No I/O, and no clock."""

import itertools
from collections.abc import Iterable
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from etabli.protocol.limits import FINISHED_COMMANDS_KEPT, WINDOW_ITEMS
from etabli.protocol.patches import Patch
from etabli.protocol.state import FAILURE_REASONS, Queued, RunState, Status, Turn, TurnOutcome
from etabli.workers.state import events
from etabli.workers.state.lookup import find
from etabli.workers.state.store import Store
from etabli.workers.state.window import last_window


def _given(event: events.Event) -> dict[str, Any]:
    return {name: value for name, value in asdict(event).items() if value is not UNSET}


class Reducer:
    def __init__(self, state: RunState) -> None:
        self.state = state
        # The prompt of the present turn, for as long as the agent may not have stored it.
        self.started: Queued | None = None
        self.end: events.EndBegan | None = None
        self._store = Store(state)
        self._own_turns = itertools.count(1)

    def apply(self, happenings: Iterable[events.Event]) -> list[Patch]:
        """The events are one change: no client sees the state between two of them."""
        for event in happenings:
            self._fold(event)
        state, run = self.state, self.state.run
        status, asking, timers = self._status(), tuple(each.id for each in state.requests), len(state.timers)
        if (status, asking, timers) != (run.state, run.asking, run.timers):
            self._set_run(state=status, asking=asking, timers=timers)
        # Clients keep what has left the window, so forgetting it makes no patch.
        if len(state.thread) >= 2 * WINDOW_ITEMS:
            window = last_window(state)
            state.thread, state.earlier = window.thread, window.earlier
        del state.decisions[:-WINDOW_ITEMS]
        return self._store.take_patches()

    def _status(self) -> Status:
        if self.state.requests:
            return "waiting"
        return "working" if self.state.turn or self.state.due_prompt or self.state.agents else "ready"

    def _fold(self, event: events.Event) -> None:  # noqa: C901
        state, store = self.state, self._store
        match event:
            case events.TextAppended():
                store.append("thread", event.id, event.text)
            case events.ItemPlaced():
                store.upsert("thread", event.item, event.before)
            case events.ItemUpdated():
                store.update("thread", event.id, **event.fields)
            case events.ItemRemoved():
                store.remove("thread", event.id)
            case events.ThreadReplaced():
                # A client's thread can differ from ours, since it keeps what has left the window.
                store.set("thread", event.items, even_if_equal=True)
                store.set("earlier", event.earlier, even_if_equal=True)

            case events.PromptQueued():
                store.upsert("queue", event.prompt)
            case events.PromptUpdated():
                store.update("queue", event.id, **_given(event))
            case events.PromptDropped():
                store.remove("queue", event.id)

            case events.TurnStarted():
                self._start_turn(event)
            case events.TurnProgressed() if state.turn:
                store.set("turn", replace(state.turn, **_given(event)))
                self.started = None if state.turn.item else self.started
            case events.TurnEnded() if state.turn:
                store.set(
                    "last_turn", TurnOutcome(state.turn.prompt, event.result, event.blocked, state.turn.item)
                )
                store.set("turn", None)
                self.started = None

            case events.RequestShown():
                store.upsert("requests", event.request, before=event.replacing)
                store.remove("requests", event.replacing or "")
            case events.RequestClosed():
                self._close_request(event)
            case events.Decided():
                store.upsert("decisions", event.decision)

            case events.CommandStarted():
                store.upsert("background", event.command)
            case events.CommandObserved() if command := find(state.background, event.id):
                if event.output_bytes != command.output_bytes:
                    store.update("background", event.id, wrote_at=event.at, output_bytes=event.output_bytes)
                if command.status == "running" and event.ports != command.ports:
                    store.update("background", event.id, ports=event.ports)
            case events.CommandEnded():
                self._end_command(event)

            case events.Reported():
                for key, value in _given(event).items():
                    store.set(key, value)
            case events.RunUpdated():
                self._set_run(**_given(event))
            case events.SessionLeft():
                self._set_run(title="", resumed=False, forked_from=None)
                store.set("tasks", [])
            case events.AlertRaised():
                if not (event.is_minor and state.alert and state.alert.code == "not_stored"):
                    store.set("alert", event.alert)
            case events.AlertCleared() if state.alert and state.alert.code == event.code:
                store.set("alert", None)
            case events.EndBegan() if self.end is None:
                self.end = event
                self._set_run(stopping=event.reason not in FAILURE_REASONS)

    def _set_run(self, **fields: object) -> None:
        self._store.set("run", replace(self.state.run, **fields))

    def _start_turn(self, event: events.TurnStarted) -> None:
        prompt = event.prompt.id if event.prompt else None
        self._store.remove("queue", prompt or "")
        self._store.set(
            "turn", Turn(prompt, event.at, event.phase, id=prompt or f"own-{next(self._own_turns)}")
        )
        self.started = event.prompt

    def _close_request(self, event: events.RequestClosed) -> None:
        # The wait for a person is no part of a tool's time.
        call, tools = event.request.call, self.state.tools_in_flight
        restarted = (replace(tool, since=event.at) if tool.call == call else tool for tool in tools)
        self._fold(events.TurnProgressed(tools=tuple(restarted)))
        self._store.remove("requests", event.request.id)

    def _end_command(self, event: events.CommandEnded) -> None:
        status = "stopped" if event.was_stopped else "exited"
        ended = {"status": status, "exit_code": event.exit_code, "ended_at": event.at}
        self._store.update("background", event.id, **ended, deadline=None, ports=())
        finished = [command for command in self.state.background if command.status != "running"]
        for command in finished[:-FINISHED_COMMANDS_KEPT]:
            self._store.remove("background", command.id)
