"""The parts of a CLI row that a thread needs. Live messages and transcript lines share them."""

from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from etabli.workers.text.json_fields import string_in
from etabli.workers.text.lines import decode_leniently

Block = dict[str, Any]

_SPOKEN = ("user", "assistant")
_CHAINED = (*_SPOKEN, "system", "attachment")
# The subtype of a row of ours, which takes the place of a lost one in the chain.
STAND_IN = "etabli_stand_in"
_YEAR_3000 = 32_503_680_000


class Usage(Struct):
    input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation: Any = None
    server_tool_use: Any = None
    speed: Any = None
    # The steps of a message that took several, some of which another model can have made.
    iterations: Any = None

    @property
    def context(self) -> int:
        """The size of the request and of its answer."""
        read = (self.input_tokens, self.cache_read_input_tokens, self.cache_creation_input_tokens)
        return sum(filter(None, (*read, self.output_tokens)))


class Message(Struct):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    usage: Usage | None = None
    stop_reason: Any = None


class ResultDetails(Struct, rename="camel", frozen=True):
    """The few fields that we need of a tool's structured result, which can weigh megabytes."""

    type: Any = None
    answers: Any = None
    agent_id: Any = None
    is_async: Any = None
    background_task_id: Any = None
    background_output_path: Any = None
    task: Any = None
    success: Any = None
    original_file: Any = None
    # These come from the tools that set and remove timers.
    id: Any = None
    recurring: Any = None
    next_fire_at: Any = None
    max_age_ms: Any = None
    scheduled_for: Any = None
    stopped: Any = None
    ended_loop_wakeup: Any = None


_NO_DETAILS = ResultDetails()


class Call(NamedTuple):
    id: str
    tool: str
    input: dict[str, Any]


class CallResult(NamedTuple):
    call: str
    failed: bool
    content: Any


class ChainFields(Struct, rename="camel"):
    """A row's place in the chain, which even a row of an unknown type has."""

    type: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    is_sidechain: bool | None = None
    session_id: str | None = None
    cwd: str | None = None


class Row(ChainFields, rename="camel"):
    subtype: str | None = None
    timestamp: Any = None
    request_id: Any = None
    request_ref: Any = None
    compact_metadata: Any = None
    message: Message | None = None
    content: Any = None
    attachment: Block | None = None
    error: Any = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    api_block_index: int | None = None
    tool_use_result: ResultDetails | list[Any] | str | float | bool | None = None
    hook_infos: Any = None
    hook_errors: Any = None
    has_output: Any = None
    prevent_continuation: Any = None
    submit_uuid: Any = None
    turn_companion: Any = None
    thinking_display: Any = None
    tool_denial_kind: Any = None
    tool_call_ended: Any = None
    wakeup_source: Any = None
    # A `last-prompt` row that is `rewound` says where the branch now ends: at that row, or at none.
    rewound: Any = None
    leaf_uuid: Any = None
    # Our reader sets this, not the CLI, when the message before this one had the same id.
    repeats_message_id: bool = False

    @property
    def marks_rewind(self) -> bool:
        return self.type == "last-prompt" and self.rewound is True

    @property
    def can_end_branch(self) -> bool:
        return self.type in _CHAINED and self.subtype != STAND_IN

    @property
    def message_key(self) -> str | None:
        """Identifies the row's API message. The id alone does not, since some gateways repeat ids."""
        if self.type != "assistant" or self.message is None or not self.message.id:
            return None
        request = self.request_ref or self.request_id
        return f"{self.message.id} {request}" if request else self.message.id

    @property
    def blocks(self) -> list[Block]:
        # Other types of row, such as the CLI's records of its requests, hold copies of messages.
        return blocks_of(self.message.content) if self.message and self.type in _SPOKEN else []

    @property
    def calls(self) -> list[Call]:
        uses = ((each, each.get("input")) for each in self.blocks if each.get("type") == "tool_use")
        return [
            Call(string_in(use, "id"), string_in(use, "name"), input if isinstance(input, dict) else {})
            for use, input in uses
        ]

    @property
    def results(self) -> list[CallResult]:
        return [
            CallResult(string_in(block, "tool_use_id"), bool(block.get("is_error")), block.get("content"))
            for block in self.blocks
            if block.get("type") == "tool_result"
        ]

    @property
    def context(self) -> int:
        """The tokens in the context window as of this row, or 0 if the row does not say."""
        usage = self.message.usage if self.message and self.type == "assistant" else None
        return usage.context if usage else 0

    @property
    def at(self) -> float | None:
        try:
            seconds = datetime.fromisoformat(self.timestamp).timestamp()
        except (TypeError, ValueError, OverflowError):
            return None
        return seconds if 0 <= seconds < _YEAR_3000 else None

    @property
    def result_details(self) -> ResultDetails:
        return self.tool_use_result if isinstance(self.tool_use_result, ResultDetails) else _NO_DETAILS


def blocks_of(content: Any) -> list[Block]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_of(content: Any) -> str:
    return "\n".join(string_in(block, "text") for block in blocks_of(content) if block.get("type") == "text")


_decoder = msgspec.json.Decoder(Row)


def decode_row(line: bytes) -> Row | None:
    """Returns None for a damaged line."""
    try:
        return _decoder.decode(line)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        return _decode_odd_row(line)


def _decode_odd_row(line: bytes) -> Row | None:
    """Slowly, but accepts a BOM, the NULs that a crash leaves, half an emoji and new types of row."""
    try:
        fields = decode_leniently(line)
        chain = msgspec.convert(fields, ChainFields)
    except (ValueError, RecursionError):
        return None
    try:
        return msgspec.convert(fields, Row, strict=False)
    except msgspec.ValidationError:
        return None if chain.type in _SPOKEN else Row(**msgspec.structs.asdict(chain))
