"""The messages that the CLI sends through the SDK, with only the fields that we read."""

import contextlib
from typing import Any

import msgspec
from msgspec import Struct, field

from etabli.workers.drivers.claude.live.timers import Cron
from etabli.workers.drivers.claude.transcript.rows import Row


class Message(Struct):
    pass


class Unknown(Message):
    """A message of a kind, or in a shape, that we do not know."""

    kind: str
    is_malformed: bool = False


class Delta(Struct):
    """A piece of a block, or the start of a block or of an API message."""

    type: str = ""
    text: str = ""
    thinking: str = ""
    id: str = ""
    model: str | None = None


class StreamEvent(Struct):
    type: str
    index: int = 0
    delta: Delta = field(default_factory=Delta)
    content_block: Delta = field(default_factory=Delta)
    message: Delta = field(default_factory=Delta)


class Streamed(Message):
    event: StreamEvent
    # If this comes from a subagent, the call that started it.
    parent_tool_use_id: str | None = None
    thinking_display: Any = None


class WholeRow(Message):
    """A whole row of the conversation."""

    # The row in the form that the transcript will hold.
    row: Row
    parent_tool_use_id: str | None = None
    is_replay: bool = field(default=False, name="isReplay")
    # Both name rows that the CLI takes back, to ask again for an answer that was refused or unreadable.
    supersedes: list[str] = []
    retracted_message_uuids: list[str] = []


class Lifecycle(Message):
    command_uuid: str
    state: str


class Result(Message):
    uuid: str = ""
    session_id: str = ""
    user_message_uuids: list[str] = []
    is_error: bool = False
    errors: list[str] = []
    result: str = ""
    terminal_reason: str = ""
    prompt_ending: dict[str, Any] = {}
    total_cost_usd: float = 0
    model_usage: Any = field(default=None, name="modelUsage")


class Reset(Message):
    pass


class Init(Message):
    session_id: str
    model: str
    permission_mode: str | None = field(default=None, name="permissionMode")


class Status(Message):
    status: str = ""
    permission_mode: str | None = field(default=None, name="permissionMode")
    compact_error: str = ""


class ThinkingTokens(Message):
    estimated_tokens: int | float


class ApiRetry(Message):
    attempt: int
    max_retries: int
    error_status: int | str = ""
    error: Any = ""


class Remark(Message):
    """Words for the person that are no part of the conversation."""

    key: str = ""
    text: str = ""
    error: str = ""


class CommandOutput(Message):
    uuid: str
    content: str


class WritesLost(Message):
    lost: list[str]


class _Task(Message):
    task_id: str
    ambient: bool = False


class TaskStarted(_Task):
    task_type: str = ""
    tool_use_id: str | None = None
    description: str = ""
    is_backgrounded: bool = False
    skip_transcript: bool = False


class TaskUpdated(_Task):
    patch: dict[str, Any] = {}


class TaskEnded(_Task):
    status: str = ""
    summary: str = ""
    output_file: str = ""


class TasksListed(Message):
    tasks: list[_Task]


class _SlashCommand(Struct, rename="camel"):
    name: str
    description: str | None = None
    argument_hint: Any = None
    aliases: tuple[str, ...] | None = None


class CommandsListed(Message):
    commands: list[_SlashCommand] = []


class _Model(Struct, rename="camel"):
    value: str
    resolved_model: str = ""
    display_name: str = ""
    description: str = ""
    supported_effort_levels: list[str] = []


class ModelsListed(Message):
    models: list[_Model] = []


class _Rule(Struct, rename="camel"):
    rule: str
    behavior: str
    source: str
    not_in_effect: bool = False


class _Rules(Struct):
    rules: list[_Rule]


class RulesListed(Message):
    state: _Rules


class ServerInfo(CommandsListed):
    current_permission_mode: str | None = None


class _ContextPart(Struct):
    name: str
    tokens: float = 0
    id: str | None = None
    kind: str | None = None


class ContextUsage(Message, rename="camel"):
    model: str
    total_tokens: float
    max_tokens: float
    categories: list[_ContextPart]


class ModeConfirmed(Message):
    mode: str | None = None


class _SettingsError(Struct):
    file: str | None = None
    path: Any = None


class SettingsRead(Message):
    errors: list[_SettingsError] = []


class _Server(Struct):
    name: str
    status: str


class ServersListed(Message, rename="camel"):
    mcp_servers: list[_Server] = []


class TimersListed(Message):
    crons: list[Cron]


class Limit(Struct, rename="camel"):
    status: str | None = None
    utilization: float | None = None
    resets_at: float | None = None


class LimitInfo(Limit, rename="camel"):
    """The fields of `Limit` describe the tightest limit. They have no percentage until it is near."""

    rate_limit_type: str | None = None
    unified_windows: dict[str, Limit | None] | None = None


class RateLimits(Message):
    rate_limit_info: LimitInfo


_OFF = "it belongs to a feature that we do not turn on"
_STORED = "the transcript has it, and the thread takes it from there"

# Each kind of message has a struct, or else the reason why it changes nothing in a run's state.
_KINDS: dict[str, type[Message] | str] = {
    "stream_event": Streamed,
    "assistant": WholeRow,
    "user": WholeRow,
    "command_lifecycle": Lifecycle,
    "result": Result,
    "conversation_reset": Reset,
    "rate_limit_event": RateLimits,
    "auth_status": Remark,
    "system/init": Init,
    "system/status": Status,
    "system/thinking_tokens": ThinkingTokens,
    "system/api_retry": ApiRetry,
    "system/commands_changed": CommandsListed,
    "system/compact_boundary": WholeRow,
    "system/informational": WholeRow,
    "system/model_refusal_fallback": WholeRow,
    "system/model_refusal_no_fallback": WholeRow,
    "system/local_command_output": CommandOutput,
    "system/notification": Remark,
    "system/plugin_install": Remark,
    "system/session_writes_lost": WritesLost,
    "system/task_started": TaskStarted,
    "system/task_updated": TaskUpdated,
    "system/task_notification": TaskEnded,
    "system/background_tasks_changed": TasksListed,
    # Answers to the driver's control requests and what its Stop hook is told. The driver sets their `type`.
    "initialize": ServerInfo,
    "get_context_usage": ContextUsage,
    "get_settings": SettingsRead,
    "set_permission_mode": ModeConfirmed,
    "session_crons": TimersListed,
    "keep_alive": "it says nothing",
    "prompt_suggestion": _OFF,
    "tool_use_summary": "the calls themselves are shown",
    "tool_progress": "the page counts a tool's time itself",
    "active_goal": "the goal's Stop hook is shown",
    "system/task_progress": "a subagent's track is read from its transcript",
    "system/permission_denied": "the call's result says so",
    "system/elicitation_complete": "the CLI withdraws the request itself",
    "system/ui_invalidate": "it is for the CLI's own screen",
    "system/hook_started": _STORED,
    "system/hook_progress": _STORED,
    "system/hook_response": _STORED,
    "system/memory_recall": _STORED,
    "system/session_state_changed": _OFF,
    "system/control_request_progress": _OFF,
    "system/worker_shutting_down": _OFF,
    "system/files_persisted": _OFF,
    "system/mirror_error": _OFF,
}
# These decode nothing. Making them has msgspec analyse each type in the fork parent, and not in every worker.
_DECODERS = [msgspec.json.Decoder(shape) for shape in _KINDS.values() if isinstance(shape, type)]
# For each field that a live message spells differently, its name in the transcript.
_STORED_SPELLINGS = {
    "tool_use_result": "toolUseResult",
    "isSynthetic": "isMeta",
    "is_api_error_message": "isApiErrorMessage",
    "thinking_display": "thinkingDisplay",
    "non_execution_kind": "toolDenialKind",
    "call_ended": "toolCallEnded",
    "prevent_continuation": "preventContinuation",
}


def kind_of(sent: dict[str, Any]) -> str:
    return "/".join(str(sent[key]) for key in ("type", "subtype") if sent.get(key) is not None) or "untyped"


def read_message(sent: dict[str, Any]) -> Message:
    kind = kind_of(sent)
    shape = _KINDS.get(kind) or _KINDS.get(kind.partition("/")[0])
    if not isinstance(shape, type):
        return Message() if shape else Unknown(kind)
    try:
        if shape is not WholeRow:
            with contextlib.suppress(msgspec.ValidationError):
                return msgspec.convert(sent, shape)  # Most have no null, and need no copy.
            return msgspec.convert(_without_nulls(sent), shape)
        # Deeper nulls are kept, since a tool's input must be shown as it is.
        fields = {key: value for key, value in sent.items() if value is not None}
        return msgspec.convert(fields | {"row": _as_stored(fields)}, shape)
    except (msgspec.ValidationError, LookupError, TypeError):
        return Unknown(kind, is_malformed=True)


def _without_nulls(value: Any) -> Any:
    """The CLI, and the gateways whose events it passes on, spell an absent field as null or leave it out."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _as_stored(said: dict[str, Any]) -> dict[str, Any]:
    if output := said.get("local_command_source"):
        return {"type": "system", "subtype": "local_command", "uuid": said["uuid"], "content": output}
    told = next(iter(said.get("tool_result_meta", ())), {}) | said
    return said | {stored: told[live] for live, stored in _STORED_SPELLINGS.items() if live in told}
