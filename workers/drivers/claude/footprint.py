"""The variables and files that Claude Code leaves around its process.

The supervisor imports this module to clean up after a run, so it uses only the standard library.
"""

import contextlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

CONFIG_VARIABLE = "CLAUDE_CONFIG_DIR"
# The CLI sets this for the commands that its tools run, but not for hooks or MCP servers.
_TOOL_VARIABLE = "CLAUDE_CODE_EXECPATH"
# These describe one session. A service started from within that session must not pass them on.
SESSION_VARIABLES = (
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PID",
    _TOOL_VARIABLE,
)


def config_folder_in(variables: Mapping[str, str]) -> Path:
    return Path(variables.get(CONFIG_VARIABLE) or Path(variables.get("HOME") or Path.home(), ".claude"))


def registry_in(variables: Mapping[str, str]) -> Path:
    return config_folder_in(variables) / "sessions"


def was_started_by_the_agent(variables: Mapping[str, str]) -> bool:
    """True for a tool, a hook or an MCP server. False for an editor that the person opened."""
    return "CLAUDECODE" in variables


def was_started_by_a_tool(variables: Mapping[str, str]) -> bool:
    # For a hook or an MCP server, AI_AGENT ends in "_harness".
    is_agent = re.fullmatch(r"claude-code_.*_agent", variables.get("AI_AGENT", ""))
    return _TOOL_VARIABLE in variables or bool(is_agent)


def remove_registry_files(registry: Path, dead_pid: int) -> None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        messaging = Path(json.loads((registry / f"{dead_pid}.json").read_bytes())["messagingSocketPath"])
        if messaging.is_socket():
            messaging.unlink()
    for file in registry.glob(f"{dead_pid}.*"):
        with contextlib.suppress(OSError):
            file.unlink()
