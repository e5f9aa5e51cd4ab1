"""A run's choices."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from etabli.protocol.commands.base import (
    SLICE_LENGTH,
    LastingCommand,
    Name,
    PathText,
    SliceLength,
    SliceOffset,
    WorkerCommand,
)
from etabli.protocol.modes import Effort, Mode
from etabli.protocol.replies.controls import Model, Rule, RuleScope
from etabli.protocol.replies.listings import Resource, SlashCommand
from etabli.protocol.replies.runs import ModeSet
from etabli.protocol.run import RequestTimeout
from etabli.protocol.thread import Slice


class SetTitle(LastingCommand[None], frozen=True):
    """Names the run, and its session too."""

    title: Name


class SetMode(LastingCommand[ModeSet], frozen=True):
    """Changes the permission mode, and gives the one that the agent confirms."""

    mode: Mode


class ListModels(WorkerCommand[list[Model]], frozen=True):
    """Lists the models that `set_model` takes. This starts the agent."""

    wakes = True


class SetModel(LastingCommand[None], frozen=True):
    """Changes the model, from the agent's next request on."""

    model: Annotated[str, Meta(min_length=1, max_length=256)]


class SetEffort(LastingCommand[None], frozen=True):
    """Changes how hard the model thinks. Null leaves that to the agent's settings."""

    effort: Effort | None


class SetLimits(LastingCommand[None], frozen=True):
    """Changes the [limits](../unattended.md) that are given. A null `budget` lifts the cap. For the other
    two, null means the service's setting. If the run is then under its cap, it goes on. `call_off` cancels
    only the coming try after a usage limit."""

    continue_after_limit: bool | UnsetType | None = UNSET
    request_timeout: RequestTimeout | UnsetType | None = UNSET
    budget: float | UnsetType | None = UNSET
    call_off: bool = False


class ListRules(WorkerCommand[list[Rule]], frozen=True):
    """Lists the allow rules in force. This starts the agent."""

    wakes = True


class AddRule(WorkerCommand[None], frozen=True):
    """Adds an allow rule, and allows the pending requests that it covers."""

    rule: PathText
    scope: RuleScope = "project"
    wakes = True


class RemoveRule(WorkerCommand[None], frozen=True):
    """Removes an allow rule. Its `scope` is the `source` that `list_rules` gave."""

    rule: PathText
    scope: RuleScope
    wakes = True


class ReconnectServer(WorkerCommand[None], frozen=True):
    """Connects to an MCP server again."""

    server: Name


class SwitchServer(WorkerCommand[None], frozen=True):
    """Switches an MCP server on or off."""

    server: Name
    on: bool


class ListCommands(WorkerCommand[list[SlashCommand]], frozen=True):
    """Lists the slash commands. This starts the agent."""

    wakes = True


class ListServers(WorkerCommand[list[Resource]], frozen=True):
    """Lists the MCP servers of a running agent, with their status as `detail`."""


class StopCommand(WorkerCommand[None], frozen=True):
    """Stops a background command."""

    command: Name


class ReadOutput(WorkerCommand[Slice], frozen=True):
    """Gives a slice of a background command's output."""

    command: Name
    offset: SliceOffset = 0
    length: SliceLength = SLICE_LENGTH
