"""Turns a call of one of Claude Code's tools into the call by which another agent does the same.

So one script serves every agent. The agent is known by the tools that its request offers.
"""

import json
import shlex
from collections.abc import Callable, Collection

from etabli.ops.scripted.apis.openai import FREE_TEXT
from etabli.ops.scripted.script import Call, Json

_Dialect = dict[str, Callable[[Json], Call]]


def _renamed(tool: str, defaults: Json | None = None, **keys: str) -> Callable[[Json], Call]:
    """`keys` gives Claude Code's name for each key of the other agent's input."""
    return lambda input: Call(
        tool, (defaults or {}) | {theirs: input[ours] for theirs, ours in keys.items() if ours in input}
    )


def _todos(tool: str, key: str, text: str, **more: str) -> Callable[[Json], Call]:
    return lambda input: Call(
        tool, {key: [{text: each["content"], "status": each["status"], **more} for each in input["todos"]]}
    )


def _patch(heading: str, *lines: str) -> Call:
    return Call("apply_patch", {FREE_TEXT: "\n".join(["*** Begin Patch", heading, *lines, "*** End Patch"])})


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


_OPENCODE: _Dialect = {
    "Bash": _renamed("bash", command="command"),
    "Read": _renamed("read", filePath="file_path"),
    "Write": _renamed("write", filePath="file_path", content="content"),
    "Edit": _renamed("edit", filePath="file_path", oldString="old_string", newString="new_string"),
    "Grep": _renamed("grep", pattern="pattern", path="path"),
    "Glob": _renamed("glob", pattern="pattern", path="path"),
    "WebFetch": _renamed("webfetch", {"format": "text"}, url="url"),
    "Agent": _renamed("task", {"subagent_type": "general"}, description="description", prompt="prompt"),
    "TodoWrite": _todos("todowrite", "todos", "content", priority="medium"),
}

# Codex's sandbox stops a command that writes, unless the model asks to leave it.
_OUTSIDE_SANDBOX = {"sandbox_permissions": "require_escalated", "justification": "It may write files."}


def _exec_command(input: Json) -> Call:
    wait = {"yield_time_ms": 500} if input.get("run_in_background") else {}
    return _renamed("exec_command", _OUTSIDE_SANDBOX | wait, cmd="command", justification="description")(
        input
    )


_CODEX: _Dialect = {
    "Bash": _exec_command,
    "Read": lambda input: Call("exec_command", {"cmd": shlex.join(["cat", input["file_path"]])}),
    "Write": lambda input: _patch(f"*** Add File: {input['file_path']}", *_marked("+", input["content"])),
    # Codex's patches replace whole lines.
    "Edit": lambda input: _patch(
        f"*** Update File: {input['file_path']}",
        "@@",
        *_marked("-", input["old_string"]),
        *_marked("+", input["new_string"]),
    ),
    "Grep": lambda input: Call(
        "exec_command", {"cmd": shlex.join(["grep", "-rn", input["pattern"], input.get("path", ".")])}
    ),
    "TodoWrite": _todos("update_plan", "plan", "step"),
}

_GEMINI: _Dialect = {
    "Bash": _renamed("run_shell_command", command="command", description="description"),
    "Read": _renamed("read_file", file_path="file_path"),
    "Write": _renamed("write_file", file_path="file_path", content="content"),
    "Edit": _renamed(
        "replace",
        {"instruction": "Replace the text."},
        file_path="file_path",
        old_string="old_string",
        new_string="new_string",
    ),
    "Grep": _renamed("grep_search", pattern="pattern", dir_path="path"),
    "Glob": _renamed("glob", pattern="pattern", dir_path="path"),
    "WebFetch": _renamed("web_fetch", prompt="url"),
    "TodoWrite": _todos("write_todos", "todos", "description"),
}


def _as_program(translate: Callable[[Json], Call]) -> Callable[[Json], Call]:
    """Codex's newer models have a single tool, which runs JavaScript that calls the others."""

    def program(input: Json) -> Call:
        call = translate(input)
        argument = json.dumps(call.input.get(FREE_TEXT, call.input))
        return Call("exec", {FREE_TEXT: f"text(await tools.{call.tool}({argument}))"})

    return program


# Each agent is recognised by a tool that it offers in every mode.
_DIALECTS: dict[str, _Dialect] = {
    "read": _OPENCODE,
    "exec_command": _CODEX,
    "exec": {tool: _as_program(translate) for tool, translate in _CODEX.items()},
    "read_file": _GEMINI,
}


def in_dialect(call: Call, offered: Collection[str]) -> Call:
    dialect = next((dialect for tool, dialect in _DIALECTS.items() if tool in offered), {})
    return dialect[call.tool](call.input) if call.tool in dialect else call
