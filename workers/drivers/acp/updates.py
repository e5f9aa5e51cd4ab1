"""Turns an agent's updates, and the start and the end of each turn, into a run's events."""

import re
from collections.abc import Sequence

import msgspec

from etabli.protocol.replies.listings import SlashCommand
from etabli.protocol.run import COST_DIGITS
from etabli.protocol.state import Alert, AlertCode, Context, Queued, RunState, TurnResult
from etabli.protocol.thread import USAGE_LIMIT, Command, ImageData, Prompt, Text, Thinking
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.conversation import Conversation
from etabli.workers.drivers.acp.journal.lines import Tokens
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.drivers.acp.peer import RpcError
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.drivers.acp.session import Session
from etabli.workers.state import events
from etabli.workers.state.events import Events
from etabli.workers.text.json_fields import Json, string_in
from etabli.workers.text.titles import first_words

_STOPS = {
    "max_tokens": "The answer stops here: the model has reached its limit of tokens.",
    "max_turn_requests": "The turn stops here: the agent has reached its limit of steps.",
    "refusal": "The model has refused to go on. It will not remember this turn.",
}
_LIMITED = re.compile(r"usage limit|quota", re.IGNORECASE)
_PASSING_ALERTS: tuple[AlertCode, ...] = ("cli_says", "not_json", "mode_undone", "effort_dropped")
_ALERT_CHARS = 1000
_FAILURE_CHARS = 4000
_KINDS_TOLD = 20
# In the journal's memo: what the session had cost before the agent's own count began.
_COST_BEFORE = "cost_before"


class Translator:
    def __init__(self, state: RunState, profile: Profile, journal: Journal, sign_in: str) -> None:
        self._sign_in = sign_in
        self._state = state
        self._profile = profile
        self._journal = journal
        self.conversation = Conversation(state, profile, journal.keep_images)
        # None until the agent has listed them.
        self.commands: list[SlashCommand] | None = None
        # Until a turn begins, what the agent tells of the thread is a replay of what the journal has.
        self._has_had_turn = False
        self.is_interrupted = False
        self.was_denied = False
        # The prose in which the agent explains a failed turn. None unless it has marked the turn as failed.
        self._failure: str | None = None
        self._told_unknown: set[str] = set()

    def take(self, update: Json, session: Session, now: float) -> None:
        kind, journal = string_in(update, "sessionUpdate"), self._journal
        match told := _read(kind, update):
            case None:
                journal.apply(self.unknown(kind or "session/update"))
            case str():
                pass
            case schema.ContentChunk(schema.TextContent(text)) if setting := self._profile.reported_in(text):
                session.mode_is(setting.value)
                journal.apply(())
            case schema.ContentChunk() if self._has_had_turn:
                # No task waits on a token, so none is woken for one.
                journal.apply(self._chunk(told, kind), wake=False)
            case schema.UsageUpdate(cost=cost) if self._has_had_turn:
                self._count_cost(cost)
                # OpenCode reports an empty window after a turn that failed.
                if told.used > 0:
                    journal.apply(events.Reported(context=Context(told.used, told.size or None)))
            case schema.SessionInfoUpdate(title=str(title)) if self._is_new_title(title):
                journal.note(agent_title=title)
            case _:
                journal.apply(self._of_session(told, session))
                journal.apply(self._of_thread(told, kind, update, now) if self._has_had_turn else ())

    def take_foreign(self, update: Json, now: float) -> None:
        """Takes an update of a subagent's session. Only the calls that had a request are in the thread."""
        if update.get("sessionUpdate") == "tool_call_update" and self.conversation.knows(
            string_in(update, "toolCallId")
        ):
            self._journal.apply(self._of_thread(schema.ToolCallUpdate(""), "tool_call_update", update, now))

    def unknown(self, kind: str) -> Events:
        if kind not in self._told_unknown and len(self._told_unknown) < _KINDS_TOLD:
            self._told_unknown.add(kind)
            yield events.AlertRaised(Alert("unknown_message", kind[:_ALERT_CHARS]), is_minor=True)

    def _of_session(self, told: msgspec.Struct, session: Session) -> Events:
        match told:
            case schema.CurrentModeUpdate():
                session.mode_is(told.current_mode_id)
            case schema.ConfigOptionUpdate():
                session.options_are(told.config_options)
            case schema.AvailableCommandsUpdate():
                self.commands = [
                    SlashCommand(each.name, each.description, each.input.hint if each.input else "", ())
                    for each in told.available_commands
                    if self._profile.allows_command(each.name)
                ]
                yield events.Reported(commands_seq=self._state.commands_seq + 1)
            case schema.Notice():
                words = " ".join(filter(None, (told.title, told.description)))
                yield events.AlertRaised(Alert("cli_says", words[:_ALERT_CHARS]), is_minor=True)

    def _of_thread(self, told: msgspec.Struct, kind: str, update: Json, now: float) -> Events:
        conversation = self.conversation
        match told:
            case schema.ToolCallUpdate() if kind == "tool_call":
                yield from conversation.update(conversation.begun(update), update, now)
            case schema.ToolCallUpdate() if call := conversation.continued(update):
                yield from conversation.update(call, update, now)
            case schema.Plan():
                yield from conversation.plan(told)
            case schema.SessionInfoUpdate():
                yield from self._session_info(told)
            case schema.CompactionUpdate(status="in_progress"):
                yield events.TurnProgressed("compacting", "")
            case schema.CompactionUpdate(status="completed"):
                yield from conversation.notice("Conversation compacted", "compacted")
                yield events.TurnProgressed("requesting", "")
            case schema.CompactionUpdate(error=str(error)):
                yield events.AlertRaised(Alert("cli_says", error[:_ALERT_CHARS]), is_minor=True)

    def _session_info(self, told: schema.SessionInfoUpdate) -> Events:
        if self._profile.has_failed(told.meta or {}) and self._state.turn:
            self._failure = self._failure or ""
        if (cause := self._profile.retry_cause(told.meta or {})) is not None:
            yield events.TurnProgressed("retrying", cause[:_ALERT_CHARS])

    def _chunk(self, chunk: schema.ContentChunk, kind: str) -> Events:
        if (
            self._failure is not None
            and chunk.message_id is None
            and isinstance(chunk.content, schema.TextContent)
        ):
            self._failure = (self._failure + chunk.content.text)[:_FAILURE_CHARS]
        else:
            yield from self.conversation.chunk(chunk, Text if kind == "agent_message_chunk" else Thinking)

    def _is_new_title(self, title: str) -> bool:
        """False if it is only the start of a prompt, from which the run has made a tidier title already."""
        start = " ".join(title.rstrip(".… ").split())
        prompts = (each.text for each in self._state.thread if isinstance(each, Prompt | Command))
        return self._has_had_turn and not any(" ".join(text.split()).startswith(start) for text in prompts)

    def _count_cost(self, cost: schema.Cost | None) -> None:
        # OpenCode reports 0 for a model whose price it lacks.
        if cost and cost.currency == "USD" and cost.amount > 0:
            known = self._state.cost or 0
            if self._total(cost.amount) < known:
                self.restart_cost()
            if (total := self._total(cost.amount)) != known:
                self._journal.apply([events.Reported(cost=total), events.Spent(total - known)])

    def _total(self, counted: float) -> float:
        return round(float(self._journal.facts.memo.get(_COST_BEFORE, 0)) + counted, COST_DIGITS)

    def restart_cost(self) -> None:
        """Notes the cost so far, since the agent has begun to count from zero again."""
        self._journal.note(memo=self._journal.facts.memo | {_COST_BEFORE: self._state.cost or 0})

    def is_command(self, text: str) -> bool:
        name = next(iter(text.split(maxsplit=1)), "")
        return any(name == f"/{each.name}" for each in self.commands or ())

    def begin_turn(self, prompt: Queued, images: Sequence[ImageData], now: float) -> Events:
        self._has_had_turn, self.is_interrupted, self.was_denied, self._failure = True, False, False, None
        is_command = not images and self.is_command(prompt.text)
        kept = self._journal.keep_images(prompt.id, images)
        item = Command(prompt.id, prompt.text.strip()) if is_command else Prompt(prompt.id, prompt.text, kept)
        yield from self.conversation.end_turn(now, is_cut=False)
        yield events.TurnStarted(prompt, now)
        yield events.ItemPlaced(item)
        if self._state.last_turn:
            yield from map(events.AlertCleared, _PASSING_ALERTS)
        if not self._state.run.title:
            yield events.RunUpdated(title=first_words([item]))

    def end_turn(self, outcome: schema.PromptResponse | RpcError, now: float) -> Events:
        reason = outcome.stop_reason if isinstance(outcome, schema.PromptResponse) else None
        # Codex ends its turn at a denial, as if it had been interrupted.
        is_cut = (reason == "cancelled" and not self.was_denied) or (
            self.is_interrupted and reason != "end_turn"
        )
        failure = str(outcome) if isinstance(outcome, RpcError) else self._failure
        yield from self.conversation.end_turn(now, is_cut=is_cut or reason != "end_turn")
        result: TurnResult = "error"
        if is_cut:
            result = "interrupted"
            yield from self.conversation.notice("Interrupted", "interrupted")
        elif isinstance(outcome, RpcError) and outcome.code == schema.NOT_SIGNED_IN:
            yield from self.conversation.notice(str(outcome), "no_credentials", self._sign_in)
        elif failure is not None:
            words = (self._failure or failure).strip() or "The model's service gave no answer."
            yield from self.conversation.notice(
                words, "api_error", USAGE_LIMIT if _LIMITED.search(words) else ""
            )
        elif reason in _STOPS:
            yield from self.conversation.notice(_STOPS[reason], "api_error")
        else:
            result = "done"
            if self._state.thread and isinstance(self._state.thread[-1], Prompt):
                # OpenCode does so for a slash command that it does not have.
                yield from self.conversation.notice("The agent ended its turn with no answer.", "info")
        self._failure = None
        yield events.TurnEnded(result)

    def block_turn(self, reason: str) -> Events:
        """Ends a turn whose prompt was refused before it reached the agent."""
        yield from self.conversation.notice(reason, "blocked")
        yield events.TurnEnded("error", blocked=reason)


def tokens_of(usage: schema.Usage) -> Tokens:
    """Agents differ in what `inputTokens` and `outputTokens` include, which shows in their total."""
    read, written = usage.cached_read_tokens or 0, usage.cached_write_tokens or 0
    apart = usage.total_tokens - usage.input_tokens - usage.output_tokens
    thought = usage.thought_tokens or 0
    is_cache_apart = apart in (read + written, read + written + thought)
    is_thought_apart = apart - (read + written if is_cache_apart else 0) == thought
    return Tokens(
        input=max(0, usage.input_tokens - (0 if is_cache_apart else read + written)),
        output=usage.output_tokens + (thought if is_thought_apart else 0),
        cache_read=read,
        cache_write=written,
    )


def _read(kind: str, update: Json) -> msgspec.Struct | str | None:
    """None if it is not understood, and a reason if it changes nothing."""
    struct = schema.UPDATES.get(kind)
    if struct is None or isinstance(struct, str):
        return struct
    try:
        return schema.read(struct, update)
    except msgspec.ValidationError:
        return None
