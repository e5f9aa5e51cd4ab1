"""The parts of the Agent Client Protocol, version 1, that the driver reads and writes.

Each struct has the name that the published schema gives it, and a test holds it to that schema. A field that
is not here is ignored. A word from a list that can grow is a plain string.
"""

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from etabli.workers.text.json_fields import Json

VERSION = 1
NOT_SIGNED_IN = -32000

# Usage is added up in a database, which a number without bounds would overflow.
Count = Annotated[int, Meta(ge=0, le=10**12)]


class _Message(Struct, frozen=True, rename="camel"):
    pass


class _Sparse(_Message, frozen=True, omit_defaults=True):
    pass


# Content.


class _Block(_Message, frozen=True, tag_field="type"):
    pass


class TextContent(_Block, frozen=True, tag="text"):
    text: str


class ImageContent(_Block, frozen=True, tag="image"):
    data: str
    mime_type: str


class AudioContent(_Block, frozen=True, tag="audio"):
    mime_type: str


class ResourceLink(_Block, frozen=True, tag="resource_link"):
    uri: str


class TextResourceContents(_Message, frozen=True):
    uri: str
    # A binary resource has none.
    text: str = ""


class EmbeddedResource(_Block, frozen=True, tag="resource"):
    resource: TextResourceContents


ContentBlock = TextContent | ImageContent | AudioContent | ResourceLink | EmbeddedResource


# What the two sides can do.


class Implementation(_Message, frozen=True):
    name: str
    version: str
    title: str | None = None


class ClientSessionCapabilities(_Message, frozen=True):
    notices: Json = {}
    compaction: Json = {}


class ClientCapabilities(_Message, frozen=True):
    """No `fs` and no `terminal`: the agent could use either to act without a request."""

    session: ClientSessionCapabilities = ClientSessionCapabilities()


class InitializeRequest(_Message, frozen=True):
    client_info: Implementation | None = None
    protocol_version: int = VERSION
    client_capabilities: ClientCapabilities = ClientCapabilities()


class PromptCapabilities(_Message, frozen=True):
    image: bool = False


class SessionCapabilities(_Message, frozen=True):
    """A capability is offered if its field is present, even as an empty object."""

    resume: Json | None = None
    additional_directories: Json | None = None


class AgentCapabilities(_Message, frozen=True):
    load_session: bool = False
    prompt_capabilities: PromptCapabilities = PromptCapabilities()
    session_capabilities: SessionCapabilities = SessionCapabilities()


class AuthMethodAgent(_Message, frozen=True):
    name: str
    description: str | None = None


class InitializeResponse(_Message, frozen=True):
    protocol_version: int
    agent_capabilities: AgentCapabilities = AgentCapabilities()
    auth_methods: list[AuthMethodAgent] = []


# Sessions and their settings.


class NewSessionRequest(_Sparse, frozen=True):
    cwd: str
    mcp_servers: list[Json]
    additional_directories: tuple[str, ...] = ()


class LoadSessionRequest(NewSessionRequest, frozen=True, kw_only=True):
    """Also the request of `session/resume`."""

    session_id: str


class SelectChoice(_Message, frozen=True):
    """A `SessionConfigSelectOption`, or a `SessionConfigSelectGroup` of them."""

    name: str
    value: str | None = None
    description: str | None = None
    options: "list[SelectChoice]" = []


class SessionConfigOption(_Message, frozen=True):
    id: str
    current_value: str | bool
    category: str | None = None
    options: list[SelectChoice] = []

    @property
    def choices(self) -> dict[str, SelectChoice]:
        ungrouped = (each for choice in self.options for each in choice.options or [choice])
        return {each.value: each for each in ungrouped if each.value is not None}


class SessionModeState(_Message, frozen=True):
    current_mode_id: str


class ModelInfo(_Message, frozen=True):
    model_id: str
    name: str
    description: str | None = None


class SessionModelState(_Message, frozen=True):
    """A draft that config options have replaced. Gemini CLI tells its models in no other way."""

    current_model_id: str
    available_models: list[ModelInfo] = []


class LoadSessionResponse(_Message, frozen=True):
    """Also the response of `session/resume`."""

    modes: SessionModeState | None = None
    config_options: list[SessionConfigOption] = []
    models: SessionModelState | None = None


class NewSessionResponse(LoadSessionResponse, frozen=True, kw_only=True):
    session_id: str


class SetSessionModeRequest(_Message, frozen=True):
    session_id: str
    mode_id: str


class SetSessionModelRequest(_Message, frozen=True):
    session_id: str
    model_id: str


class SetSessionConfigOptionRequest(_Message, frozen=True):
    session_id: str
    config_id: str
    value: str


class SetSessionConfigOptionResponse(_Message, frozen=True):
    config_options: list[SessionConfigOption] = []


# A turn.


class PromptRequest(_Message, frozen=True):
    session_id: str
    prompt: list[TextContent | ImageContent]


class Usage(_Message, frozen=True):
    total_tokens: Count
    input_tokens: Count
    output_tokens: Count
    thought_tokens: Count | None = None
    cached_read_tokens: Count | None = None
    cached_write_tokens: Count | None = None


class PromptResponse(_Message, frozen=True):
    stop_reason: str
    usage: Usage | None = None


class CancelNotification(_Message, frozen=True):
    session_id: str


class RequestPermissionRequest(_Message, frozen=True):
    session_id: str
    # Plain JSON, as calls.py and the profiles take it.
    tool_call: Json
    options: list[Json]


class SelectedPermissionOutcome(_Message, frozen=True, tag_field="outcome", tag="selected"):
    option_id: str


class CancelledPermissionOutcome(_Message, frozen=True, tag_field="outcome", tag="cancelled"):
    pass


class RequestPermissionResponse(_Message, frozen=True):
    outcome: SelectedPermissionOutcome | CancelledPermissionOutcome


# What the agent tells of a session.


class SessionNotification(_Message, frozen=True):
    session_id: str
    update: Json


class ContentChunk(_Message, frozen=True):
    content: ContentBlock
    message_id: str | None = None


class ToolCallUpdate(_Message, frozen=True):
    tool_call_id: str


class PlanEntry(_Message, frozen=True):
    content: str
    status: str = "pending"


class Plan(_Message, frozen=True):
    entries: list[PlanEntry]


class UnstructuredCommandInput(_Message, frozen=True):
    hint: str


class AvailableCommand(_Message, frozen=True):
    name: str
    description: str = ""
    input: UnstructuredCommandInput | None = None


class AvailableCommandsUpdate(_Message, frozen=True):
    available_commands: list[AvailableCommand]


class CurrentModeUpdate(_Message, frozen=True):
    current_mode_id: str


class ConfigOptionUpdate(_Message, frozen=True):
    config_options: list[SessionConfigOption]


class SessionInfoUpdate(_Message, frozen=True):
    title: str | None = None
    meta: Json | None = field(default=None, name="_meta")


class Cost(_Message, frozen=True):
    amount: Annotated[float, Meta(ge=0, le=10**9)]
    currency: str


class UsageUpdate(_Message, frozen=True):
    used: Count
    size: Count
    cost: Cost | None = None


class Notice(_Message, frozen=True):
    title: str
    description: str | None = None


class CompactionUpdate(_Message, frozen=True):
    compaction_id: str
    status: str
    error: str | None = None


# Each kind of update, with its struct or the reason why it changes nothing.
UPDATES: dict[str, type[Struct] | str] = {
    "agent_message_chunk": ContentChunk,
    "agent_thought_chunk": ContentChunk,
    "tool_call": ToolCallUpdate,
    "tool_call_update": ToolCallUpdate,
    "plan": Plan,
    "available_commands_update": AvailableCommandsUpdate,
    "current_mode_update": CurrentModeUpdate,
    "config_option_update": ConfigOptionUpdate,
    "session_info_update": SessionInfoUpdate,
    "usage_update": UsageUpdate,
    "notice": Notice,
    "compaction_update": CompactionUpdate,
    "user_message_chunk": "A person's words enter the thread from the queue.",
    "compaction_summary_chunk": "The summary is for the model.",
    "plan_update": "Only for a client that offers `plan`.",
    "plan_removed": "Only for a client that offers `plan`.",
    "subagent_update": "Only for a client that offers `subagents`.",
    "session_message": "Only for a client that offers `subagents`.",
    "session_message_chunk": "Only for a client that offers `subagents`.",
}

Read = TypeVar("Read", bound=Struct)

_PLACE = re.compile(r" - at `\$([^`]+)`$")
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_FAULTS_FORGIVEN = 50


def read(kind: type[Read], sent: object) -> Read:
    """As the protocol asks, a bad optional field takes its default, and a bad element of a list is left out.

    Both are removed from `sent`. Raises `msgspec.ValidationError` if what is left will not do.
    """
    for _ in range(_FAULTS_FORGIVEN):
        try:
            return msgspec.convert(sent, kind)
        except msgspec.ValidationError as error:
            if not (place := _PLACE.search(str(error))):
                raise
            *steps, last = (name or int(index) for name, index in _STEP.findall(place[1]))
            parent: Any = sent
            for step in steps:
                parent = parent[step]
            del parent[last]
    return msgspec.convert(sent, kind)
