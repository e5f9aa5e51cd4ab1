"""Folds events into a run's state, and gives the patches that tell of it. No I/O, and no clock."""

import itertools
from collections.abc import Iterable
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from etabli.protocol.limits import FINISHED_COMMANDS_KEPT, WINDOW_ITEMS
from etabli.protocol.patches import Patch
from etabli.protocol.private.run_limits import AFTER_LIMIT_TEXT, under_limits, with_limits, with_next_try
from etabli.protocol.run import COST_DIGITS, FAILURE_REASONS, Outcome, Status
from etabli.protocol.state import Queued, RunState, Turn, TurnOutcome
from etabli.protocol.thread import Prompt, Text
from etabli.workers.state import events, standing
from etabli.workers.state.lookup import find
from etabli.workers.state.store import Store
from etabli.workers.state.window import last_window

# How many prompts are kept until the transcript shows them. It usually does within a tenth of a second, so an
# agent that is this far behind is storing nothing.
_UNSTORED_KEPT = 20


def _given(event: events.Event) -> dict[str, Any]:
    return {name: value for name, value in asdict(event).items() if value is not UNSET}


class Reducer:
    def __init__(self, state: RunState) -> None:
        self.state = state
        # The prompt of the present turn, for as long as the agent may not have stored it.
        self.started: Queued | None = None
        # Earlier prompts and steers that the agent has taken, and that its transcript has not shown.
        self.unstored: tuple[Queued, ...] = ()
        self.end: events.EndBegan | None = None
        # How the last turn came out. The run shows this only while nothing else is going on.
        self._outcome = state.run.outcome_of_work
        self._usually_continues = False
        self._has_expired_request = False
        self._stored: frozenset[str] = frozenset()
        self._store = Store(state)
        self._own_turns = itertools.count(1)

    def apply(self, happenings: Iterable[events.Event], now: float = 0) -> None:
        """The events are one change: no client sees the state between two of them.

        If a generator raises half way, the events that it has yielded still make a complete change.
        """
        state, last_turn, run = self.state, self.state.last_turn, self.state.run
        is_only_text = True
        try:
            for event in happenings:
                is_only_text = is_only_text and isinstance(event, events.TextAppended)
                self._fold(event)
        finally:
            if not is_only_text:
                self._derive(now, has_ended_turn=state.last_turn is not last_turn)
            if state.run != run:
                self._store.set("run", state.run, even_if_equal=True)
            self._forget_the_oldest()

    def take_patches(self) -> list[Patch]:
        """The patches that tell of all the changes since the last call."""
        return self._store.take_patches()

    def _forget_the_oldest(self) -> None:
        """Clients keep what has left the window, so this makes no patch."""
        state = self.state
        if len(state.thread) >= 2 * WINDOW_ITEMS:
            window = last_window(state)
            state.thread, state.earlier = window.thread, window.earlier
        del state.decisions[:-WINDOW_ITEMS]
        del state.turns[:-WINDOW_ITEMS]

    def _derive(self, now: float, *, has_ended_turn: bool) -> None:
        """Brings up to date the fields of the run that only sum up the rest of the state."""
        state, run, status = self.state, self.state.run, self._status()
        held = standing.outcome_of_setup(run.setup)
        outcomes: dict[Status, Outcome | None] = {"ready": held or self._outcome, "waiting": "asked"}
        activity, outcome = standing.activity_of(state), outcomes.get(status)
        has_acted = has_ended_turn or (status, activity) != (run.state, run.activity)
        self._set_run(
            state=status,
            outcome=outcome,
            resets_at=(standing.limit_resets_at(state) or run.resets_at) if outcome == "limited" else None,
            activity=activity,
            active_at=max(now, run.active_at) if has_acted else run.active_at,
            dismissed=run.dismissed and not has_acted,
            asking=tuple(each.id for each in state.requests),
            timers=len(state.timers),
            commands=sum(each.status == "running" for each in state.background),
            queued=len(state.queue),
            queue_paused=(run.queue_paused or bool(held)) and bool(state.queue),
            has_draft=bool(state.draft),
        )
        if has_ended_turn or outcome != run.outcome_of_work:
            state.run = with_next_try(state.run, now, usually_continues=self._usually_continues)
        state.run = under_limits(state.run)
        if run.state != "ready" and state.run.outcome == "over_budget":
            self._set_run(unread=True)

    def _status(self) -> Status:
        state = self.state
        if state.requests:
            return "waiting"
        is_about_to_work = state.due_prompt and (state.due_prompt.sending or not self.end)
        # After the agent has mended a failed setup, the run must not look finished until that is tried again.
        is_setting_up = (setup := state.run.setup) and setup.holds_messages and not setup.needs_person
        return "working" if state.turn or is_about_to_work or state.agents or is_setting_up else "ready"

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
                if event.before:
                    store.remove("queue", event.prompt.id)
                store.upsert("queue", event.prompt, event.before)
            case events.PromptUpdated():
                store.update("queue", event.id, **_given(event))
            case events.PromptDropped():
                store.remove("queue", event.id)
            case events.SteerTaken() if steer := find(state.queue, event.id):
                store.remove("queue", event.id)
                self._await_storing(steer)
            case events.PromptsStored():
                self._stored = event.ids
                if any(each.id in event.ids for each in self.unstored):
                    self.unstored = tuple(each for each in self.unstored if each.id not in event.ids)
            case events.DraftChanged():
                store.set("draft", event.text)
            case events.Seen():
                state.run = state.run.once_seen(event.item, event.as_of, dismiss=event.dismiss)

            case events.TurnStarted():
                self._start_turn(event)
            case events.TurnProgressed() if state.turn:
                store.set("turn", replace(state.turn, **_given(event)))
                self.started = None if state.turn.item else self.started
            case events.TurnEnded() if state.turn:
                self._end_turn(state.turn, event)
            case events.TurnSummarised():
                store.upsert("turns", event.summary)

            case events.RequestShown():
                store.upsert("requests", event.request, before=event.replacing)
                store.remove("requests", event.replacing or "")
                self._set_run(unread=True)
            case events.RequestClosed():
                self._close_request(event)
            case events.Decided():
                store.upsert("decisions", event.decision)
                self._has_expired_request |= event.decision.answer == "expired"
                self._set_run(unread=event.decision.answer == "expired" or bool(state.requests))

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
                keeps_title = state.run.named and event.named is not True
                self._set_run(**_given(event) | ({"title": state.run.title} if keeps_title else {}))
            case events.Spent():
                unpriced = tuple(dict.fromkeys((*state.run.unpriced, *event.unpriced)))
                self._set_run(spent=round(state.run.spent + event.dollars, COST_DIGITS), unpriced=unpriced)
            case events.LimitsSet():
                state.run = with_limits(
                    state.run, event.command, event.at, usually_continues=self._usually_continues
                )
            case events.SettingsTold():
                self._usually_continues = event.continue_after_limit
            case events.SetupChanged():
                self._outcome = self._outcome if state.thread else None
                self._set_run(setup=event.setup, unread=event.setup.status in ("failed", "not_agreed"))
            case events.SessionLeft():
                title = state.run.title if state.run.named else ""
                self._set_run(title=title, resumed=False, forked_from=None, next_model=state.run.model)
                self.unstored = ()
                store.set("tasks", [])
            case events.AlertRaised():
                if not (event.is_minor and state.alert and state.alert.code == "not_stored"):
                    store.set("alert", event.alert)
            case events.AlertCleared() if state.alert and state.alert.code == event.code:
                store.set("alert", None)
            case events.EndBegan() if self.end is None:
                self.end = event
                self._set_run(stopping=event.reason not in FAILURE_REASONS)
                if state.requests:
                    self._set_run(was_asking=tuple(map(standing.brief_of, state.requests)))

    def _set_run(self, **fields: object) -> None:
        """`apply` makes one patch of all the changes to the run."""
        self.state.run = replace(self.state.run, **fields)

    def _start_turn(self, event: events.TurnStarted) -> None:
        prompt = event.prompt.id if event.prompt else None
        self._store.remove("queue", prompt or "")
        self._store.set(
            "turn", Turn(prompt, event.at, event.phase, id=prompt or f"own-{next(self._own_turns)}")
        )
        self._set_run(was_cut=False, was_asking=())
        if event.prompt:
            tries = self.state.run.limit_tries + 1 if event.prompt.text == AFTER_LIMIT_TEXT else 0
            self._set_run(
                limit_tries=tries, cut_at_cap=self.state.run.cut_at_cap and self.state.run.is_at_cap
            )
        self.started, self._has_expired_request = event.prompt, False

    def _end_turn(self, turn: Turn, event: events.TurnEnded) -> None:
        state, last = self.state, standing.last_word(self.state.thread)
        self._store.set("last_turn", TurnOutcome(turn.prompt, event.result, event.blocked, turn.item))
        self._store.set("turn", None)
        self._outcome = standing.outcome_of(event.result, last, has_expired_request=self._has_expired_request)
        self._set_run(
            # Whoever interrupts a turn knows how it ended.
            unread=event.result != "interrupted" or self.end is not None,
            was_cut=event.result == "interrupted" and self.end is not None,
            # An error of the API would also hit the next messages. A hook's refusal concerns only this one.
            queue_paused=state.run.queue_paused or (event.result == "error" and not event.blocked),
            # A session remembers the model of its last answer, so the run need not once there is an answer.
            next_model=None if isinstance(last, Text) else state.run.next_model,
        )
        if self.started and not event.blocked and isinstance(find(state.thread, self.started.id), Prompt):
            self._await_storing(self.started)
        self.started = None

    def _await_storing(self, prompt: Queued) -> None:
        if prompt.id not in self._stored:
            self.unstored = (*self.unstored, prompt)[-_UNSTORED_KEPT:]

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
