"""Turns what can be known of the CLI's own interface into a run's events.

Its registry says whether it works. All the rest comes from the transcript, of which the thread is a
mirror: the keyboard can take a prompt back, rewind, or go to another session.
"""

import contextlib
from collections.abc import Iterable

from etabli.protocol.state import Agent, Context, Queued, RunState, ToolInFlight, TurnResult
from etabli.protocol.thread import Command, Item, Notice, Prompt, Text, Tool
from etabli.workers.drivers.claude.live import timers
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.terminal.choices import typed_choices
from etabli.workers.drivers.claude.transcript.items import inside
from etabli.workers.drivers.claude.transcript.rows import Call, ResultDetails, Row, text_of
from etabli.workers.state import events
from etabli.workers.state.events import Events
from etabli.workers.state.lookup import by_id, find, index_of
from etabli.workers.text.json_fields import string_in

_ASIDES = ("hook", "hook_failed", "attachment", "task")


def _is_notice(item: Item, *codes: str) -> bool:
    return isinstance(item, Notice) and item.code in codes


def last_said(thread: list[Item]) -> Item | None:
    return next((item for item in reversed(thread) if not _is_notice(item, *_ASIDES)), None)


class TerminalTranslator(Translator):
    mirrors_transcript = True

    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        super().__init__(state, timeouts)
        # The driver sets it: an interrupt that comes before the first token leaves no mark in the transcript.
        self.was_interrupted = False
        self._before_turn: set[str] = set()

    def open_calls(self) -> list[Call]:
        return [call for call in self._calls.values() if find(self.state.thread, call.id)]

    def has_result(self, call: str | None) -> bool:
        item = find(self.state.thread, call)
        return isinstance(item, Tool) and item.result is not None

    def awaits_last_word(self) -> bool:
        """Whether the turn's end is still missing from the thread, which stops at a prompt or in mid-work."""
        if self.state.turn is None:
            return False
        last = last_said(self.state.thread)
        if last is None or last.id in self._before_turn:
            return True
        return not (isinstance(last, Text | Notice) or last.text == "/clear")

    def unanswered_prompt(self) -> Item | None:
        last, turn = last_said(self.state.thread), self.state.turn
        return last if turn and isinstance(last, Prompt) and last.id == turn.item else None

    def begin_turn(self, prompt: Queued | None, now: float) -> Events:
        self._before_turn = {item.id for item in self.state.thread}
        self.was_interrupted = False
        yield events.AlertCleared("rewind_not_followed")
        yield events.TurnStarted(prompt, now, "working")
        yield self._tools_in_flight(now)

    def split_turn_at_interrupt(self, now: float) -> Events:
        """At an interrupt, the CLI starts what the keyboard had queued, and its registry shows no pause."""
        new = [item for item in self.state.thread if self.state.turn and item.id not in self._before_turn]
        mark = next((n for n, item in enumerate(new) if _is_notice(item, "interrupted")), len(new))
        if following := next((item for item in new[mark:] if isinstance(item, Prompt | Command)), None):
            yield self.end_turn()
            yield from self.begin_turn(None, now)
            self._before_turn -= {item.id for item in new[new.index(following) :]}
            yield events.TurnProgressed(item=following.id)

    def end_turn(self) -> events.TurnEnded:
        new = (item for item in self.state.thread if item.id not in self._before_turn)
        notices = {item.code: item.text for item in new if isinstance(item, Notice)}
        result: TurnResult = "done"
        if notices.keys() & {"api_error", "no_credentials", "blocked"}:
            result = "error"
        elif self.was_interrupted or "interrupted" in notices:
            result = "interrupted"
        self._calls.clear()
        return events.TurnEnded(result, notices.get("blocked"))

    def became_idle(self, status: str | None, now: float) -> Events:
        """Only the registry's status tells of a subagent or a command that the keyboard has stopped."""
        if self.state.turn:
            yield self.end_turn()
        if status in ("idle", "shell"):
            yield events.Reported(agents=[])
        for command in self.background.running() if status == "idle" else ():
            yield from self.background.task_ended(command, "stopped", "", now)

    def enter_session(self, session: str) -> Events:
        if self.state.run.session:
            yield events.SessionLeft()
            yield events.Reported(context=None)
        yield events.RunUpdated(session=session)

    def restore_timers(self, calls: list[tuple[Tool, Row]], now: float) -> Events:
        """Takes the timer calls of a resumed session's past, each with the row of its result."""
        for call, row in calls:
            yield timers.after_call(self.state, call.tool, call.input, row.result_details, row.at or now)
        yield timers.drop_past(self.state, now)

    def stored(self, session: str, items: list[Item], from_start: bool, title: str) -> Events:
        state = self.state
        if session != state.run.session:
            return
        place = index_of(state.thread, items[0].id) if items else None
        held = state.thread[place or 0 :]
        if place is None or [item.id for item in held] != [item.id for item in items[: len(held)]]:
            earlier = not from_start if place is None else state.earlier
            yield from typed_choices(items if not state.thread else ())
            yield events.ThreadReplaced(state.thread[: place or 0] + items, earlier)
        else:
            yield from (
                events.ItemPlaced(new, new.id) for new, old in zip(items, held, strict=False) if new != old
            )
            yield from map(events.ItemPlaced, items[len(held) :])
            yield from typed_choices(items[max(len(held) - 1, 0) :])
        yield events.RunUpdated(title=title or state.run.title)
        sent = (each.id for each in items if isinstance(each, Prompt | Command))
        first = next((id for id in sent if id not in self._before_turn), None)
        if first and state.turn and not state.turn.item:
            yield events.TurnProgressed(item=first)

    def read_rows(self, rows: Iterable[Row], now: float) -> Events:
        """Yields what the rows tell besides the thread: the context, the model, and the calls and tasks."""
        for row in (each for each in rows if not each.is_sidechain):
            # A row holds free JSON, such as a tool's input. An odd one costs that row, and not the run.
            with contextlib.suppress(LookupError, TypeError, ValueError):
                yield from self._read_row(row, now)

    def _read_row(self, row: Row, now: float) -> Events:
        if row.message and (used := row.context):
            yield events.Reported(context=Context(used))
            yield events.RunUpdated(model=row.message.model, confirmed=True)
        self._calls |= by_id(row.calls)
        for result in row.results:
            yield from self._result(self._close_call(result.call), row.result_details, now)
        said = text_of((row.attachment or {}).get("prompt") or row.blocks)
        if row.type != "assistant" and said.startswith("<task-notification>"):
            task, status, summary = (inside(tag, said) for tag in ("task-id", "status", "summary"))
            yield from self.background.task_ended(task, status, summary, now)
        yield self._tools_in_flight(now)

    def _result(self, call: Call, details: ResultDetails, now: float) -> Events:
        if details != ResultDetails():
            yield from self._call_returned(call, details, now)
        if details.is_async:
            agent = Agent(str(details.agent_id), call.id, string_in(call.input, "description"), now)
            yield from self.background.agent_started(agent, is_ambient=False)

    def _tools_in_flight(self, now: float) -> events.TurnProgressed:
        known = {tool.call: tool for tool in self.state.tools_in_flight}
        tools = (known.get(id) or ToolInFlight(id, call.tool, now) for id, call in self._calls.items())
        return events.TurnProgressed("tools" if self._calls else "working", tools=tuple(tools))
