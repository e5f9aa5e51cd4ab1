"""Refuses what a run's agent cannot do, in the same words whether the run is opening, awake or asleep."""

from collections.abc import Collection
from typing import Any

from etabli.protocol import commands
from etabli.protocol.drivers import Capability
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run

# Each follows "The agent cannot".
_DOING: dict[Capability, str] = {
    "rewind": "rewind or fork a session",
    "images": "take images",
    "extra_folders": "be given extra folders",
    "models": "be given a model",
    "effort": "be given an effort",
    "rules": "list or change its permission rules here",
    "servers": "list or change its MCP servers here",
    "resources": "list its resources here",
    "steer": "take a message in the middle of a turn",
    "stop_command": "stop a background command",
    "restore_files": "put files back as they were at a prompt",
    "move": "run in a terminal",
    "screen": "run in a terminal",
    "sandbox": "be kept in a sandbox",
    "budget": "have a spending cap, since it does not tell what it spends as it works",
    "limit_resets": "go on by itself after a usage limit",
}

_NEEDED: dict[type, Capability] = {
    commands.SetModel: "models",
    commands.SetEffort: "effort",
    commands.ListRules: "rules",
    commands.AddRule: "rules",
    commands.RemoveRule: "rules",
    commands.ReconnectServer: "servers",
    commands.SwitchServer: "servers",
    commands.ListResources: "resources",
    commands.StopCommand: "stop_command",
    commands.RestoreFiles: "restore_files",
    commands.Rewind: "rewind",
    commands.Move: "move",
    commands.ReadTerminal: "screen",
    commands.WriteTerminal: "screen",
    commands.ResizeTerminal: "screen",
}


def lacking(capability: Capability) -> Refusal:
    return Refusal("agent_cannot", _DOING[capability])


def require(capabilities: Collection[Capability], capability: Capability) -> None:
    if capability not in capabilities:
        raise lacking(capability)


def check_opening(capabilities: Collection[Capability], opening: commands.Opening[Any]) -> None:
    wanted: dict[Capability, object] = {
        "rewind": opening.fork and opening.resume,
        "extra_folders": opening.extra_folders,
        "models": opening.model,
        "effort": opening.effort,
        "images": isinstance(opening, commands.Start) and opening.images,
    }
    for capability in filter(wanted.get, wanted):
        require(capabilities, capability)


def check_command(run: Run, command: commands.Command[Any], *, has_images: bool = False) -> None:
    if isinstance(command, commands.SetMode):
        run.check_mode(command.mode)
    # A run that can move may have the capability under its other driver. Its worker's refusal says so.
    if (needed := _NEEDED.get(type(command))) and "move" not in run.capabilities:
        require(run.capabilities, needed)
    if has_images:
        require(run.capabilities, "images")
