"""Folds the SDK's messages into a run's state.

A prompt moves to the thread when the CLI says that it has started it. A turn runs from there to the
result that names the prompt. The CLI also starts turns of its own.
"""

from typing import Any, Literal

from msgspec.structs import replace

from etabli.protocol.replies.listings import SlashCommand
from etabli.protocol.state import Alert, Outcome, Phase, Queued, RunState, ToolInFlight
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Command, Item, Notice, Prompt
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.live.tasks import note_task_result
from etabli.workers.drivers.claude.sdk.conversation import Conversation
from etabli.workers.drivers.claude.sdk.gauges import note_context, note_rate_limits
from etabli.workers.drivers.claude.sdk.ignored import IGNORED
from etabli.workers.drivers.claude.transcript.rows import blocks_of, text_of
from etabli.workers.state.reducer import Reducer
from etabli.workers.text.titles import first_words

Message = dict[str, Any]

_COUNTER_SECONDS = 0.25
_PHASE_OF_BLOCK: dict[str, Phase] = {"thinking": "thinking", "text": "writing", "tool_use": "tools"}
# The hook's own notice is in the thread, where this one would point to a key of the terminal's.
_TOLD_BY_THE_THREAD = "stop-hook-error"


def kind_of(message: Message) -> str:
    return "/".join(str(message[key]) for key in ("type", "subtype") if key in message) or "untyped"


class AgentReducer(Reducer):
    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        super().__init__(state, timeouts)
        self._conversation = Conversation(self.store)
        self.commands: list[SlashCommand] = []
        # The tool and the input of each call in flight, subagents' included.
        self._calls: dict[str, tuple[str, Message]] = {}
        self._cleared_session: str | None = None
        self._counted_at = 0.0
        self._unknown_types: set[str] = set()

    def resumes_after(self, message_id: str) -> None:
        self._conversation.last_message_id = message_id

    def unstored(self) -> list[Item]:
        return self._conversation.unstored()

    def has_gap(self) -> bool:
        return self._conversation.has_gap()

    def stored(self, session: str, items: list[Item], from_start: bool, title: str) -> None:
        """Takes the end of the session's transcript."""
        if session == self.state.run.session != self._cleared_session:
            self._conversation.reconcile(items, from_start)
            self.store.set_run(title=title or self.state.run.title)

    def receive(self, message: Message, now: float) -> bool:
        """False if the message was not understood, which costs that message alone."""
        if kind_of(message) in IGNORED:
            return True
        try:
            understood = self._fold(message, now)
            # The CLI has more kinds of `system` message than it documents, and adds some at each release.
            is_worth_telling = not understood and message["type"] != "system"
        except (LookupError, TypeError, ValueError, AttributeError):
            understood, is_worth_telling = False, True
        if is_worth_telling and (name := kind_of(message)) not in self._unknown_types:
            self._unknown_types.add(name)
            self.store.offer_alert(Alert("unknown_message", name))
        return understood

    def _fold(self, message: Message, now: float) -> bool:
        in_main_thread = message.get("parent_tool_use_id") is None
        match message["type"]:
            case "stream_event":
                if in_main_thread:
                    self._stream(message)
            case "assistant" | "user":
                self._row(message, in_main_thread, now)
            case "system":
                return self._progress(message, now) or self._task(message, now) or self._remark(message)
            case "command_lifecycle":
                self._lifecycle(message["command_uuid"], message["state"], now)
            case "result":
                self._result(message)
            case "conversation_reset":
                self._clear()
            case "rate_limit_event":
                note_rate_limits(self.store, message["rate_limit_info"])
            case "auth_status":
                self._pass_on(message.get("error"))
            case _:
                return self._answer(message)
        return True

    def _answer(self, message: Message) -> bool:
        """What the worker has asked of the CLI, under a type of our own."""
        match message["type"]:
            case "server_info":
                self.confirm_first_mode(message.get("current_permission_mode"))
                self._learn_commands(message.get("commands") or [])
            case "context_usage":
                note_context(self.store, message)
            case "session_crons":
                self.timers.listed(message["crons"])
            case _:
                return False
        return True

    def _row(self, message: Message, in_main_thread: bool, now: float) -> None:
        self._note_calls(message, in_main_thread, now)
        if message.get("isReplay"):
            # The echo of a prompt that never started: the CLI had that id before a resume.
            self.store.remove("queue", message["uuid"])
        if in_main_thread:
            self._add_row(message)

    def _add_row(self, message: Message) -> None:
        self._conversation.add_row(message)
        if message.get("supersedes") or message.get("retracted_message_uuids"):
            self._set_tools(tool for tool in self._tools() if self.store.find("thread", tool.call))

    def _note_calls(self, message: Message, in_main_thread: bool, now: float) -> None:
        for block in blocks_of(message["message"].get("content")):
            if block.get("type") == "tool_use":
                call, tool = str(block["id"]), str(block["name"])
                if in_main_thread and not self._conversation.repeating and call not in self._calls:
                    self._set_tools((*self._tools(), ToolInFlight(call, tool, now)))
                self._calls[call] = tool, block["input"]
            elif block.get("type") == "tool_result":
                self._set_tools(tool for tool in self._tools() if tool.call != block["tool_use_id"])
                tool, input = self._calls.pop(block["tool_use_id"], ("", {}))
                result = message.get("tool_use_result")
                if block.get("is_error") or self._conversation.repeating:
                    continue
                if isinstance(result, dict):
                    self.background.note_result(input, result, now)
                    self.timers.note_result(tool, input, result, now)
                    note_task_result(self.store, tool, input, result)
                elif tool == "Bash":
                    self.background.note_result_text(text_of(block.get("content")))

    def _stream(self, message: Message) -> None:
        self._conversation.stream(message)
        event = message["event"]
        if event["type"] == "content_block_start":
            self._enter(_PHASE_OF_BLOCK.get(event["content_block"]["type"], "writing"))
        elif event["type"] == "message_start" and (model := event["message"].get("model")):
            self.store.set_run(model=str(model))

    def _progress(self, message: Message, now: float) -> bool:
        match message["subtype"]:
            case "init":
                self._init(message, now)
            case "status":
                self.confirm_mode(message.get("permissionMode"))
                if message.get("status") in ("requesting", "compacting"):
                    self._enter(message["status"])
                # The output of a /compact says why it failed. Nothing else does for an automatic one.
                if not isinstance(self.store.find("thread", self._prompt() or ""), Command):
                    self._pass_on(message.get("compact_error"))
            case "thinking_tokens":
                if now - self._counted_at >= _COUNTER_SECONDS:
                    self._counted_at = now
                    self._enter("thinking", str(message["estimated_tokens"]))
            case "api_retry":
                cause = " ".join(str(message[key]) for key in ("error_status", "error") if message.get(key))
                self._enter("retrying", f"{cause} ({message['attempt']}/{message['max_retries']})")
            case "commands_changed":
                self._learn_commands(message["commands"])
            case "compact_boundary":
                self._conversation.compacted(message, self._prompt())
            case _:
                return False
        return True

    def _task(self, message: Message, now: float) -> bool:
        match message["subtype"]:
            case "task_started":
                _, input = self._calls.get(message.get("tool_use_id", ""), ("", {}))
                self.background.started(message, input, now)
            case "task_updated":
                self.background.updated(message)
            case "task_notification":
                self.background.finished(message, now)
            case "background_tasks_changed":
                self.background.listed(message["tasks"])
            case _:
                return False
        return True

    def _remark(self, message: Message) -> bool:
        match message["subtype"]:
            case "informational":
                # Any other comes from the transcript, which leaves out those that are only passing.
                if message.get("prevent_continuation"):
                    self._conversation.add_row(message | {"preventContinuation": True})
            case "model_refusal_fallback" | "model_refusal_no_fallback":
                self._add_row(message)
            case "local_command_output":
                self.store.upsert("thread", Notice(str(message["uuid"]), str(message["content"]), "output"))
            case "notification":
                self._pass_on(message["text"] if message.get("key") != _TOLD_BY_THE_THREAD else None)
            case "plugin_install":
                self._pass_on(message.get("error"))
            case "session_writes_lost":
                if "transcript" in message["lost"]:
                    self.store.offer_alert(Alert("not_stored", ""))
            case _:
                return False
        return True

    def _pass_on(self, words: object) -> None:
        if words:
            self.store.offer_alert(Alert("cli_says", without_colours(str(words))))

    def _prompt(self) -> str | None:
        return self.state.turn.prompt if self.state.turn else None

    def _init(self, message: Message, now: float) -> None:
        self.store.set_run(session=str(message["session_id"]), model=str(message["model"]), confirmed=True)
        self.confirm_mode(message.get("permissionMode"))
        if self.state.turn is None:
            self.open_turn(None, now)

    def _lifecycle(self, prompt: str, stage: str, now: float) -> None:
        queued: Queued | None = self.store.find("queue", prompt)
        if stage == "queued":
            return
        # A prompt that our own stop cancels stays, to be offered back.
        if stage == "started" or not self.state.run.stopping:
            self.store.remove("queue", prompt)
        if stage == "started" and queued:
            item = self.store.find("thread", prompt) or self._item_for(queued)
            self.store.upsert("thread", item)
            if isinstance(item, Prompt):
                self.store.set_run(title=self.state.run.title or first_words([item]))
            self.open_turn(prompt, now)
            self.store.clear_alert("cli_says")
            self.started = queued
        elif stage != "started" and self.state.turn and self.state.turn.prompt == prompt:
            self._end_turn(prompt, "done" if stage == "completed" else "interrupted")

    def _item_for(self, queued: Queued) -> Item:
        name = next(iter(queued.text.split(maxsplit=1)), "")
        known = (name[1:] in (command.name, *command.aliases) for command in self.commands)
        if queued.text.startswith("/") and any(known):
            return Command(queued.id, queued.text.strip())
        return Prompt(queued.id, queued.text, self._images)

    def _result(self, message: Message) -> None:
        # A running total, not to be summed. The empty result of a resume can have none yet.
        if cost := message.get("total_cost_usd"):
            self.store.set("cost", float(cost))
        aborted = str(message.get("terminal_reason")).startswith("aborted")
        if (errors := message.get("errors")) and not aborted:
            # No row tells of these, such as a limit on turns or on spending.
            self.store.upsert("thread", Notice(str(message.get("uuid")), "\n".join(errors), "api_error"))
        turn = self.state.turn
        if turn is None:
            return
        # After a resume, the CLI can close a turn of its own while ours has already started.
        if turn.prompt and turn.prompt not in message.get("user_message_uuids", ()):
            return
        if (message.get("prompt_ending") or {}).get("kind") == "blocked_by_hook":
            self._end_turn(turn.prompt, "error", str(message.get("result")))
            # The transcript keeps no such prompt: only the hook's notice, which quotes it.
            self.store.remove("thread", turn.prompt or "")
        elif aborted:
            self._end_turn(turn.prompt, "interrupted")
        else:
            self._end_turn(turn.prompt, "error" if message.get("is_error") else "done")

    def _end_turn(
        self, prompt: str | None, result: Literal["done", "interrupted", "error"], blocked: str | None = None
    ) -> None:
        self._conversation.end_turn()
        self.store.set("last_turn", Outcome(prompt, result, blocked))
        self.store.set("turn", None)
        self.started = None

    def _clear(self) -> None:
        """The new session's transcript starts with the command that made it."""
        prompt = self._prompt()
        self._conversation.end_turn()
        self._conversation.last_message_id = ""
        self.store.set_thread([item for item in self.state.thread if item.id == prompt], earlier=False)
        self.store.set("tasks", [])
        self.store.set("cost", None)
        self._cleared_session = self.state.run.session
        self.store.set_run(title="", resumed=False, forked_from=None)

    def _enter(self, phase: Phase, detail: str = "") -> None:
        if self.state.turn:
            self.store.set("turn", replace(self.state.turn, phase=phase, detail=detail))

    def _learn_commands(self, commands: list[Message]) -> None:
        self.commands = [
            SlashCommand(
                str(each["name"]),
                str(each.get("description") or ""),
                str(each.get("argumentHint") or ""),
                tuple(map(str, each.get("aliases") or ())),
            )
            for each in commands
        ]
        self.store.set("commands_seq", self.state.commands_seq + 1)
