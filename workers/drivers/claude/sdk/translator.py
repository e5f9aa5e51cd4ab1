"""Turns the SDK's messages into a run's events.

A prompt moves to the thread when the CLI says that it has started it. A turn runs from there to the
result that names the prompt. The CLI also starts turns of its own. A steer is a prompt that joins the running
turn. If that turn ends first, the steer begins the next one.
"""

from dataclasses import dataclass

from msgspec.structs import replace

from etabli.protocol.replies.listings import SlashCommand
from etabli.protocol.state import Agent, Alert, Phase, Queued, RunState, ToolInFlight, TurnResult
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Command, Image, Item, Notice, Prompt
from etabli.workers.drivers.claude.live import timers
from etabli.workers.drivers.claude.live.background import Timeouts
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.sdk import messages
from etabli.workers.drivers.claude.sdk.conversation import Conversation
from etabli.workers.drivers.claude.sdk.gauges import context_of, limits_after
from etabli.workers.drivers.claude.transcript.rows import ResultDetails, Row, text_of
from etabli.workers.state import events
from etabli.workers.state.events import Events
from etabli.workers.state.lookup import find
from etabli.workers.text.titles import first_words

# The count of thinking tokens is published at most this often.
_COUNTER_SECONDS = 0.25
_PHASE_OF_BLOCK: dict[str, Phase] = {"thinking": "thinking", "text": "writing", "tool_use": "tools"}
# This remark is not shown. It names a key to press in the terminal, and the thread has the hook's own notice.
_TOLD_BY_THE_THREAD = "stop-hook-error"


@dataclass
class Handed:
    """A message that is on its way to the CLI, or in the CLI's own queue."""

    images: tuple[Image, ...] = ()
    steers: bool = False
    is_queued: bool = False


class SdkTranslator(Translator):
    def __init__(self, state: RunState, timeouts: Timeouts) -> None:
        super().__init__(state, timeouts)
        self.conversation = Conversation(state)
        self.commands: list[SlashCommand] = []
        self.handed: dict[str, Handed] = {}
        # A model chosen during the turn. The turn can end on the earlier one, which a resume would then use.
        self.model_set_in_turn: str | None = None
        # The steer that has just begun a turn, and those that waited with it. The CLI joins them into one.
        self._late_steer: tuple[Queued, set[str]] | None = None
        self._cleared_session: str | None = None
        self._counted_at = 0.0
        self._unknown_kinds: set[str] = set()

    def unstored(self) -> list[Item]:
        return self.conversation.unstored()

    def has_gap(self) -> bool:
        return self.conversation.has_gap()

    def stored(self, session: str, items: list[Item], from_start: bool, title: str) -> Events:
        if session == self.state.run.session != self._cleared_session:
            yield from self.conversation.reconcile(items, from_start)
            yield events.RunUpdated(title=title or self.state.run.title)

    def translate(self, message: messages.Message, now: float) -> Events:  # noqa: C901
        match message:
            case messages.Streamed(parent_tool_use_id=None):
                yield from self._stream(message)
            case messages.WholeRow():
                yield from self._said(message, now)
            case messages.Lifecycle(state="queued"):
                self.handed.get(message.command_uuid, Handed()).is_queued = True
            case messages.Lifecycle():
                yield from self._lifecycle(message.command_uuid, message.state, now)
            case messages.Result():
                yield from self._result(message)
            case messages.Reset():
                yield from self._clear()
            case messages.Init():
                self._late_steer = None
                yield events.RunUpdated(session=message.session_id, model=message.model, confirmed=True)
                yield from self.mode_is(message.permission_mode)
                if self.state.turn is None:
                    yield events.TurnStarted(None, now)
            case messages.Status():
                yield from self._status(message)
            case messages.ThinkingTokens() if now - self._counted_at >= _COUNTER_SECONDS:
                self._counted_at = now
                yield events.TurnProgressed("thinking", str(message.estimated_tokens))
            case messages.ApiRetry():
                cause = " ".join(str(each) for each in (message.error_status, message.error) if each)
                yield events.TurnProgressed("retrying", f"{cause} ({message.attempt}/{message.max_retries})")
            case messages.CommandOutput():
                yield events.ItemPlaced(Notice(message.uuid, message.content, "output"))

            case messages.TaskStarted():
                yield from self._task_started(message, now)
            case messages.TaskUpdated(patch={"status": "completed" | "failed" | "killed"}):
                yield self.background.agent_ended(message.task_id)
            case messages.TaskEnded(task_id=task):
                yield from self.background.task_ended(
                    task, message.status, message.summary, now, message.output_file
                )
            case messages.TasksListed():
                yield from self.background.listed({task.task_id: task.ambient for task in message.tasks})
            case messages.TimersListed():
                yield timers.listed(self.state, message.crons)

            case messages.CommandsListed():
                yield from self._learn_commands(message)
            case messages.ContextUsage():
                yield events.Reported(context=context_of(message))
                # After a typed `/model`, this is the first message that names the new model.
                yield events.RunUpdated(model=message.model, confirmed=True)
            case messages.ModeConfirmed():
                yield from self.mode_is(message.mode)
            case messages.SettingsRead():
                yield from _tell_ignored(message)
            case messages.RateLimits():
                yield events.Reported(
                    rate_limits=limits_after(self.state.rate_limits, message.rate_limit_info)
                )

            case messages.Remark() if message.key != _TOLD_BY_THE_THREAD:
                yield from _pass_on(message.error or message.text)
            case messages.WritesLost() if "transcript" in message.lost:
                yield events.AlertRaised(Alert("not_stored", ""), is_minor=True)
            # The CLI has more kinds of `system` message than it documents, and adds some at each release.
            case messages.Unknown(kind) if message.is_malformed or not kind.startswith("system/"):
                if kind not in self._unknown_kinds:
                    self._unknown_kinds.add(kind)
                    yield events.AlertRaised(Alert("unknown_message", kind), is_minor=True)

    def translate_tokens(self, tokens: list[messages.Streamed]) -> Events:
        """Gives the events that `translate` would for each token, without its long `match`."""
        for token in tokens:
            if token.parent_tool_use_id is None:
                yield from self.conversation.delta(token)

    def _stream(self, streamed: messages.Streamed) -> Events:
        yield from self.conversation.stream(streamed)
        event = streamed.event
        if event.type == "content_block_start":
            yield events.TurnProgressed(_PHASE_OF_BLOCK.get(event.content_block.type, "writing"), "")
        elif event.type == "message_start" and event.message.model:
            yield events.RunUpdated(model=event.message.model)

    def _said(self, said: messages.WholeRow, now: float) -> Events:
        row, in_main_thread = said.row, said.parent_tool_use_id is None
        yield from self._note_calls(row, in_main_thread, now)
        if said.is_replay and not self.handed.get(row.uuid or "", Handed()).is_queued:
            # The echo of a prompt that will never start: the CLI had that id before a resume.
            self.handed.pop(row.uuid or "", None)
            yield events.PromptDropped(row.uuid or "")
        if row.subtype == "compact_boundary":
            yield from self.conversation.compacted(row, self._prompt())
        # Other informational rows are taken from the transcript, which leaves out those of passing interest.
        elif in_main_thread and (row.subtype != "informational" or row.prevent_continuation):
            yield from self.conversation.add_row(said)
            if said.supersedes or said.retracted_message_uuids:
                shown = (tool for tool in self.state.tools_in_flight if find(self.state.thread, tool.call))
                yield events.TurnProgressed(tools=tuple(shown))

    def _note_calls(self, row: Row, in_main_thread: bool, now: float) -> Events:
        for call in row.calls:
            if in_main_thread and not self.conversation.repeating and call.id not in self._calls:
                in_flight = (*self.state.tools_in_flight, ToolInFlight(call.id, call.tool, now))
                yield events.TurnProgressed(tools=in_flight)
            self._calls[call.id] = call
        for result in row.results:
            call = self._close_call(result.call)
            others = (each for each in self.state.tools_in_flight if each.call != call.id)
            yield events.TurnProgressed(tools=tuple(others))
            if result.failed or self.conversation.repeating:
                continue
            if isinstance(row.tool_use_result, ResultDetails):
                yield from self._call_returned(call, row.tool_use_result, now)
            elif call.tool == "Bash":
                self.background.note_result_text(text_of(result.content))

    def _status(self, message: messages.Status) -> Events:
        yield from self.mode_is(message.permission_mode)
        if message.status in ("requesting", "compacting"):
            yield events.TurnProgressed("requesting" if message.status == "requesting" else "compacting", "")
        # A typed `/compact` shows its error in its output. An automatic one has only this message.
        if not isinstance(find(self.state.thread, self._prompt()), Command):
            yield from _pass_on(message.compact_error)

    def _task_started(self, task: messages.TaskStarted, now: float) -> Events:
        if task.task_type != "local_bash":
            agent = Agent(task.task_id, task.tool_use_id, task.description, now)
            yield from self.background.agent_started(agent, is_ambient=task.ambient or task.skip_transcript)
        elif task.is_backgrounded:
            call = self._calls.get(task.tool_use_id or "")
            input = call.input if call else {"description": task.description}
            yield from self.background.command_started(task.task_id, input, now)

    def _prompt(self) -> str | None:
        return self.state.turn.prompt if self.state.turn else None

    def _lifecycle(self, prompt: str, stage: str, now: float) -> Events:
        handed = self.handed.pop(prompt, Handed())
        if stage == "started" and (queued := find(self.state.queue, prompt)):
            yield from self._started(queued, handed, now)
        elif stage != "started":
            # A prompt that is cancelled by the run's stop stays in the queue, so the person gets it back.
            if not self.state.run.stopping:
                yield events.PromptDropped(prompt)
            if self._prompt() == prompt:
                yield from self._end_turn("done" if stage == "completed" else "interrupted")

    def _started(self, queued: Queued, handed: Handed, now: float) -> Events:
        if self._late_steer and queued.id in self._late_steer[1]:
            # The transcript will have one prompt for both, under the later id.
            earlier = self._late_steer[0]
            yield events.ItemRemoved(earlier.id)
            queued = replace(queued, text=f"{earlier.text}\n{queued.text}")
        elif handed.steers and self.state.turn:
            yield events.SteerTaken(queued.id)
            steer = Prompt(queued.id, queued.text, handed.images, steered=True)
            yield events.ItemPlaced(find(self.state.thread, queued.id) or steer)
            return
        waiting = {id for id, each in self.handed.items() if each.steers and each.is_queued}
        self._late_steer = (queued, waiting) if handed.steers else None
        item = find(self.state.thread, queued.id) or self._item_for(queued, handed.images)
        yield events.TurnStarted(queued, now)
        yield events.ItemPlaced(item)
        yield events.AlertCleared("cli_says")
        if isinstance(item, Prompt) and not self.state.run.title:
            yield events.RunUpdated(title=first_words([item]))

    def _item_for(self, queued: Queued, images: tuple[Image, ...]) -> Item:
        name = next(iter(queued.text.split(maxsplit=1)), "")
        known = (name[1:] in (command.name, *command.aliases) for command in self.commands)
        if queued.text.startswith("/") and any(known):
            return Command(queued.id, queued.text.strip())
        return Prompt(queued.id, queued.text, images)

    def _result(self, result: messages.Result) -> Events:
        # A running total, not to be summed. The empty result of a resume can have none yet.
        if result.total_cost_usd:
            yield events.Reported(cost=result.total_cost_usd)
        aborted, prompt = result.terminal_reason.startswith("aborted"), self._prompt()
        if result.errors and not aborted:
            # These errors, such as a limit on turns or on spending, have no row in the transcript.
            yield events.ItemPlaced(Notice(result.uuid, "\n".join(result.errors), "api_error"))
        # After a resume, the CLI can close a turn of its own while ours has already started.
        if self.state.turn is None or (prompt and prompt not in result.user_message_uuids):
            return
        if result.prompt_ending.get("kind") == "blocked_by_hook":
            yield from self._end_turn("error", blocked=result.result)
            # The transcript keeps no such prompt: only the hook's notice, which quotes it.
            yield events.ItemRemoved(prompt or "")
        else:
            is_cut = aborted or (result.terminal_reason == "hook_stopped" and self.state.run.cut_at_cap)
            yield from self._end_turn("interrupted" if is_cut else "error" if result.is_error else "done")

    def _end_turn(self, result: TurnResult, blocked: str | None = None) -> Events:
        yield from self.conversation.end_turn()
        yield events.TurnEnded(result, blocked)
        if self.model_set_in_turn:
            yield events.RunUpdated(next_model=self.model_set_in_turn)
        self.model_set_in_turn = self._late_steer = None

    def _clear(self) -> Events:
        yield from self.conversation.end_turn()
        self.conversation.last_message_id = ""
        self._cleared_session = self.state.run.session
        # The new session's transcript starts with the command that made it.
        yield events.ThreadReplaced([item for item in self.state.thread if item.id == self._prompt()], False)
        yield events.Reported(cost=None)
        yield events.SessionLeft()

    def _learn_commands(self, listed: messages.CommandsListed) -> Events:
        if isinstance(listed, messages.ServerInfo):
            yield from self.mode_is(listed.current_permission_mode, at_start=True)
        self.commands = [
            SlashCommand(each.name, each.description or "", str(each.argument_hint or ""), each.aliases or ())
            for each in listed.commands
        ]
        yield events.Reported(commands_seq=self.state.commands_seq + 1)


def _tell_ignored(settings: messages.SettingsRead) -> Events:
    keys: dict[str, list[str]] = {}
    for error in settings.errors:
        if error.file:
            keys.setdefault(error.file, []).append(str(error.path or "JSON"))
    if named := ", ".join(f"{file} ({', '.join(each)})" for file, each in keys.items()):
        yield events.AlertRaised(Alert("settings_ignored", named))


def _pass_on(words: str) -> Events:
    if words:
        yield events.AlertRaised(Alert("cli_says", without_colours(words)), is_minor=True)
