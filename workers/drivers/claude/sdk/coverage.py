"""Whether allow rules cover a call that the CLI has already asked about.

The CLI never judges a pending request again, so we do. We know fewer forms than it does, and in any doubt
the answer is no: the request then stays for a person.
"""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from etabli.workers.drivers.claude.settings.rules import parts_of
from etabli.workers.run.written_file import WRITERS

# The reason that the CLI gives when it has no particular one.
NO_REASON = "This command requires approval"

_QUOTED = r"""'[^'\n]*'|"[^"$`\\\n]*\""""
# A command and its arguments, with nothing that a shell would expand, redirect or run.
_PLAIN_COMMAND = re.compile(rf"(?:[\w ./:=,@%+-]|{_QUOTED})+", re.ASCII)
_JOINT = re.compile(r" *(?:&&|\|\||[;|]|\Z) *")
# The CLI needs no rule for these when they follow another command.
_FILTER = re.compile(r"(head|tail|wc)( -[nlc]| -?\d+)*")
_PLAIN_PATTERN = re.compile(r"([^*?\[\]{}\\!#]+?)(/\*\*)?")
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9.-]+(:\d+)?([/?#].*)?")


class Asked(Struct):
    """The CLI's own account of why it asks."""

    tool_name: str
    input: dict[str, Any]
    permission_suggestions: list[dict[str, Any]] | None = None
    decision_reason: str | None = None
    decision_reason_type: str | None = None
    blocked_path: str | None = None
    # Present if a safety check asks, which no rule answers.
    classifier_approvable: bool | None = None
    matched_ask_rule: Any = None

    @property
    def only_lacks_a_rule(self) -> bool:
        is_ordinary = self.decision_reason_type == "workingDir" or (
            self.decision_reason_type in (None, "subcommandResults", "other")
            and self.decision_reason in (None, NO_REASON)
        )
        is_guarded = self.classifier_approvable is not None or self.matched_ask_rule
        return is_ordinary and not is_guarded and bool(self.permission_suggestions)


def covers(rules: Iterable[str], asked: Asked, folder: Path) -> bool:
    tool, known = asked.tool_name, [parts for rule in rules if (parts := parts_of(rule))]
    if not asked.only_lacks_a_rule:
        return False
    if any(content is None and _names(name, tool) for name, content in known):
        return True
    # Rules on paths name `Edit` for every tool that writes.
    ruled_as = "Edit" if tool in WRITERS else tool
    patterns = [content for name, content in known if content and name == ruled_as]
    match ruled_as, asked.input:
        case "Bash", {"command": str(line), **rest} if not rest.get("dangerouslyDisableSandbox"):
            return _covers_line(patterns, line, asked, folder)
        case "Read" | "Edit", {"file_path": str(path)} | {"notebook_path": str(path)}:
            return any(_covers_path(pattern, path, folder) for pattern in patterns)
        case "WebFetch", {"url": str(address)} if _PLAIN_ADDRESS.fullmatch(address):
            return f"domain:{urlsplit(address).hostname}" in patterns
    return False


def _names(name: str, tool: str) -> bool:
    server = re.match(r"mcp__.+?(?=__)", tool)
    return name == tool or (server is not None and name in (server[0], f"{server[0]}__*"))


def _covers_line(patterns: list[str], line: str, asked: Asked, folder: Path) -> bool:
    commands = _plain_commands(line.strip())
    if not commands or not any(each.get("type") == "addRules" for each in asked.permission_suggestions or ()):
        return False
    # No rule lets a command reach outside the working folders. We do not know which words the CLI takes for
    # paths, so all of them must stay inside.
    if asked.blocked_path or len(commands) > 1:
        words = [part for each in commands for word in shlex.split(each) for part in word.split("=")]
        paths = [*words, asked.blocked_path or "."]
        if "cd" in words or not all(_stays_inside(each, folder) for each in paths):
            return False
    return all(
        any(_covers_command(pattern, command) for pattern in patterns)
        or (place and _FILTER.fullmatch(command))
        for place, command in enumerate(commands)
    )


def _plain_commands(line: str) -> list[str]:
    """Splits a line of chained or piped commands. Empty if the shell would expand or redirect anything."""
    commands, line = [], line.replace(" 2>&1 |", " |").removesuffix(" 2>&1")
    while line:
        command = _PLAIN_COMMAND.match(line)
        if not command or not (joint := _JOINT.match(line, command.end())):
            return []
        commands.append(command[0].strip())
        line = line[joint.end() :]
    return commands


def _stays_inside(word: str, folder: Path) -> bool:
    is_plain = not word.startswith("~") and not (word.startswith("-") and "/" in word) and "\0" not in word
    return is_plain and Path(os.path.realpath(folder / word)).is_relative_to(folder)


def _covers_command(pattern: str, command: str) -> bool:
    prefix = pattern[:-2] if pattern.endswith((" *", ":*")) else None
    if "*" in (prefix or pattern):
        return False
    return command == pattern if prefix is None else f"{command} ".startswith(f"{prefix} ")


def _covers_path(pattern: str, path: str, folder: Path) -> bool:
    """Understands only `PATH` and `PATH/**`, where the path starts with `//` or `~/`, or is relative."""
    plain = _PLAIN_PATTERN.fullmatch(pattern)
    # A path with a single leading slash is relative to the rule's settings file, which is not known here.
    if not plain or re.match(r"/(?!/)|~(?!/|$)", plain[1]) or ".." in Path(plain[1]).parts:
        return False
    named = Path(plain[1][1:]) if plain[1].startswith("//") else folder / Path(plain[1]).expanduser()
    if not path.startswith("/") or "\0" in path or os.path.realpath(path) != path:
        return False
    return named in Path(path).parents if plain[2] else named == Path(path)
