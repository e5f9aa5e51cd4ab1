"""Judges each tool call of a sandboxed run. Only commands are in the sandbox: other tools run in the CLI."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from etabli.protocol.requests import Crossing
from etabli.workers.drivers.claude.files import config_folder
from etabli.workers.drivers.claude.sandbox.bounds import Bounds, is_within, real
from etabli.workers.drivers.claude.sandbox.litter import GUARDED_NAMES
from etabli.workers.run.written_file import WRITERS
from etabli.workers.setup.project_file import PROJECT_FILE

# The name under which the CLI asks whether a command may reach a host.
HOST_REQUEST = "SandboxNetworkAccess"

_SEARCHERS = ("Grep", "Glob")
# These touch no file, host or process of the agent's choice. A tool that is not known gets a card.
_HARMLESS = (
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "Skill", "ToolSearch", "WebSearch", "ListAgents"),
    *("TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop"),
    *("CronList", "CronDelete", "ReportFindings", "StructuredOutput", "SubagentHandback"),
)
_PROTECTED_NAMES = {".git", ".claude", PROJECT_FILE, *GUARDED_NAMES}
_NOTES = re.compile(r"(plans|projects/[^/]+/memory)/.+\.md")


class Denial(NamedTuple):
    """A refused call, with its reason in words for the agent."""

    reason: str


_HIDDEN = Denial("The sandbox hides Établi's own files.")
_PROTECTED = Denial("The sandbox protects this file, since it could be run outside. Ask the user to edit it.")


def is_command(tool: str, input: Mapping[str, Any]) -> bool:
    return tool == "Bash" or (tool == "Monitor" and "command" in input and "ws" not in input)


def judge(
    tool: str, input: Mapping[str, Any], bounds: Bounds, *, cwd: Path, port: int, agents: Collection[str]
) -> Denial | Crossing | None:
    """Denies the call, or says which bound it would cross. None leaves it to the run's mode and rules."""
    if is_command(tool, input):
        return "sandbox" if input.get("dangerouslyDisableSandbox") else None
    if tool in ("Read", *WRITERS, *_SEARCHERS):
        named = str(input.get("file_path") or input.get("notebook_path") or input.get("path") or "")
        return _judge_file(tool, cwd / os.path.expanduser(named.strip()), bounds)  # noqa: PTH111
    if tool == "WebFetch":
        is_service = urlsplit(str(input.get("url"))).port == port
        return Denial("A sandboxed run cannot reach Établi's port.") if is_service else "host"
    if tool == HOST_REQUEST:
        return "host"
    if tool in ("EnterWorktree", "ExitWorktree"):
        return Denial("A sandboxed run stays in its folder. The user can open a run in a worktree.")
    stays_inside = {
        "Agent": not input.get("isolation"),
        # A durable timer is saved to a file, which any later session in this folder would obey.
        "CronCreate": not (input.get("durable") or _is_cli_command(input.get("prompt"))),
        "ScheduleWakeup": not _is_cli_command(input.get("prompt")),
        # Any other recipient may be a session with no sandbox.
        "SendMessage": str(input.get("to")) in agents,
    }
    return None if stays_inside.get(tool, tool in _HARMLESS) else "sandbox"


def _is_cli_command(prompt: object) -> bool:
    """Whether a timer's prompt is a `!` or `/` command.

    The CLI would run it as if the person had typed it.
    """
    return re.match(r"\s*(!|/(?!loop\b))", str(prompt)) is not None


def _judge_file(tool: str, named: Path, bounds: Bounds) -> Denial | Crossing | None:
    # After a link, the system and the CLI read `..` differently, so both files are judged.
    paths = {real(named), real(os.path.normpath(named))}
    # Through /proc, the CLI would reach the files that it and the service hold open.
    if any(map(bounds.hides, paths)) or any(is_within(each, [Path("/proc")]) for each in (named, *paths)):
        return _HIDDEN
    if tool in _SEARCHERS and any(is_within(each, paths) for each in bounds.hidden):
        return _HIDDEN
    if tool not in WRITERS or all(map(_is_note, paths)):
        return None
    if any(_is_protected(each, bounds) for each in paths):
        return _PROTECTED
    writable = (*bounds.folders, bounds.temporary / f"claude-{os.getuid()}")
    return None if all(is_within(each, writable) for each in paths) else "sandbox"


def _is_note(path: Path) -> bool:
    """The agent keeps its plans and its memory among Claude Code's own files."""
    return _NOTES.fullmatch(os.path.relpath(path, real(config_folder()))) is not None


def _is_protected(path: Path, bounds: Bounds) -> bool:
    holder = next((each for each in bounds.folders if path.is_relative_to(each)), Path("/"))
    names = {name.casefold() for name in path.relative_to(holder).parts}
    return is_within(path, (*bounds.protected, *bounds.hidden)) or not names.isdisjoint(_PROTECTED_NAMES)
