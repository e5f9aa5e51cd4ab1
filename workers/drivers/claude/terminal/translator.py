"""Folds what can be known of the CLI's own interface into a run's state.

Its registry says whether it works. All the rest comes from the transcript, of which the thread is a
mirror: the keyboard can take a prompt back, rewind, or go to another session.
"""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from etabli.protocol.state import Agent, Context, Outcome, Queued, RunState, ToolInFlight
from etabli.protocol.thread import Command, Item, Notice, Prompt, Text, Tool
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.live.tasks import note_task_result
from etabli.workers.drivers.claude.transcript.items import inside
from etabli.workers.drivers.claude.transcript.rows import Row, string_in, text_of
from etabli.workers.state.reducer import Reducer

_ASIDES = ("hook", "hook_failed", "attachment", "task")


def _is_notice(item: Item, *codes: str) -> bool:
    return isinstance(item, Notice) and item.code in codes


def _result_in(row: Row) -> dict[str, Any]:
    return {key: value for key, value in msgspec.to_builtins(row.result_details).items() if value is not None}


def last_said(thread: list[Item]) -> Item | None:
    return next((item for item in reversed(thread) if not _is_notice(item, *_ASIDES)), None)


class TerminalReducer(Reducer):
    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        super().__init__(state, timeouts)
        # The tool and the input of each call that has no result yet.
        self._calls: dict[str, tuple[str, dict[str, Any]]] = {}
        self._before_turn: set[str] = set()
        self.was_interrupted = False

    def open_calls(self) -> list[Tool]:
        return [
            Tool(call, "", tool, input)
            for call, (tool, input) in self._calls.items()
            if self.store.find("thread", call)
        ]

    def has_result(self, call: str | None) -> bool:
        item = self.store.find("thread", call or "")
        return isinstance(item, Tool) and item.result is not None

    def begin_turn(self, prompt: Queued | None, now: float) -> None:
        if prompt:
            self.store.remove("queue", prompt.id)
        self.store.clear_alert("rewind_not_followed")
        self._before_turn = {item.id for item in self.state.thread}
        self.was_interrupted, self.started = False, prompt
        self.open_turn(prompt.id if prompt else None, now, "working")
        self._note_tools(now)

    def interrupted(self) -> None:
        """One that comes before the first token leaves no mark in the transcript."""
        self.was_interrupted = True

    def part_turns(self, now: float) -> None:
        """At an interrupt, the CLI starts what the keyboard had queued, and its registry shows no pause."""
        if self.state.turn is None:
            return
        new = [item for item in self.state.thread if item.id not in self._before_turn]
        mark = next((n for n, item in enumerate(new) if _is_notice(item, "interrupted")), len(new))
        if following := next((item for item in new[mark:] if isinstance(item, Prompt | Command)), None):
            self.end_turn()
            self.begin_turn(None, now)
            self._before_turn -= {item.id for item in new[new.index(following) :]}
            self._find_prompt([following])

    def awaits_last_word(self) -> bool:
        """Whether the thread still stops where no turn does: at a prompt, or in the middle of the work."""
        if self.state.turn is None:
            return False
        last = last_said(self.state.thread)
        if last is None or last.id in self._before_turn:
            return True
        return not (isinstance(last, Text | Notice) or last.text == "/clear")

    def unanswered_prompt(self) -> Item | None:
        last = last_said(self.state.thread)
        return (
            last if self.state.turn and isinstance(last, Prompt) and last.id == self.state.turn.item else None
        )

    def offer_back(self, texts: list[str]) -> None:
        """As the run ends. One of our own messages can be in the box, and is offered back already."""
        ours = {"".join(each.text.split()) for each in (*self.state.queue, self.started) if each}
        for number, text in enumerate(texts):
            if "".join(text.split()) not in ours:
                self.store.upsert("queue", Queued(f"draft-{number}", text, text.count("[Image #")))

    def end_turn(self) -> None:
        turn = self.state.turn
        assert turn is not None
        new = (item for item in self.state.thread if item.id not in self._before_turn)
        notices = {item.code: item.text for item in new if isinstance(item, Notice)}
        result: Literal["done", "interrupted", "error"] = "done"
        if notices.keys() & {"api_error", "no_credentials", "blocked"}:
            result = "error"
        elif self.was_interrupted or "interrupted" in notices:
            result = "interrupted"
        self.store.set("last_turn", Outcome(turn.prompt, result, notices.get("blocked"), turn.item))
        self.store.set("turn", None)
        self.started = None
        self._calls.clear()

    def at_rest(self, has_commands: bool, now: float) -> None:
        """What the keyboard stops is told by no row, only by the registry."""
        self.store.set("agents", [])
        for command in () if has_commands else self.background.running():
            self.background.finished({"task_id": command, "status": "stopped"}, now)

    def enter_session(self, session: str) -> None:
        if self.state.run.session:
            self.store.set_run(title="", resumed=False, forked_from=None)
            self.store.set("tasks", [])
            self.store.set("context", None)
        self.store.set_run(session=session)

    def restore_timers(self, calls: list[tuple[Tool, Row]], now: float) -> None:
        """From the calls of a resumed session's past, each with the row of its result."""
        for call, row in calls:
            self.timers.note_result(call.tool, call.input, _result_in(row), row.at or now)
        self.timers.drop_past(now)

    def stored(self, session: str, items: list[Item], from_start: bool, title: str) -> None:
        """Takes the end of the session's transcript."""
        if session != self.state.run.session:
            return
        place = self.store.index("thread", items[0].id) if items else None
        held = self.state.thread[place or 0 :]
        if place is None or [item.id for item in held] != [item.id for item in items[: len(held)]]:
            self.store.set_thread(
                self.state.thread[: place or 0] + items,
                not from_start if place is None else self.state.earlier,
            )
        else:
            for index, item in enumerate(items):
                if index >= len(held):
                    self.store.upsert("thread", item)
                elif item != held[index]:
                    self.store.upsert("thread", item, before=item.id)
        self.store.trim_thread()
        self.store.set_run(title=title or self.state.run.title)
        self._find_prompt(items)

    def note_row(self, row: Row, now: float) -> None:
        if row.is_sidechain:
            return
        if row.message and (used := row.context):
            self.store.set("context", Context(used))
            self.store.set_run(model=row.message.model, confirmed=True)
        for block in row.blocks:
            if block.get("type") == "tool_use" and isinstance(block.get("input"), dict):
                self._calls[string_in(block, "id")] = string_in(block, "name"), block["input"]
            elif block.get("type") == "tool_result":
                self._note_result(string_in(block, "tool_use_id"), row, now)
        said = text_of((row.attachment or {}).get("prompt") or row.blocks)
        if row.type != "assistant" and said.startswith("<task-notification>"):
            told = {key: inside(key, said) for key in ("status", "summary")}
            self.background.finished(told | {"task_id": inside("task-id", said)}, now)
        self._note_tools(now)

    def _note_result(self, call: str, row: Row, now: float) -> None:
        tool, input = self._calls.pop(call, ("", {}))
        if not (result := _result_in(row)):
            return
        self.timers.note_result(tool, input, result, now)
        self.background.note_result(input, result, now)
        note_task_result(self.store, tool, input, result)
        if result.get("isAsync"):
            description = string_in(input, "description")
            self.store.upsert("agents", Agent(str(result.get("agentId")), call, description, now))

    def _note_tools(self, now: float) -> None:
        known = {tool.call: tool for tool in self._tools()}
        self._set_tools(
            known.get(call) or ToolInFlight(call, tool, now) for call, (tool, _) in self._calls.items()
        )
        if self.state.turn:
            self.store.set("turn", replace(self.state.turn, phase="tools" if self._calls else "working"))

    def _find_prompt(self, items: list[Item]) -> None:
        turn = self.state.turn
        sent = (item.id for item in items if isinstance(item, Prompt | Command))
        if (
            turn
            and not turn.item
            and (item := next((id for id in sent if id not in self._before_turn), None))
        ):
            self.store.set("turn", replace(turn, item=item))
            self.started = None
