"""The hooks and MCP servers that a settings file declares, each as a name and what it runs."""

import json
from collections.abc import Iterator
from typing import Any

from etabli.workers.drivers.claude.files import member


def hooks_in(settings: object) -> Iterator[tuple[str, str]]:
    for event, matchers in _entries(member(settings, "hooks")):
        for matcher in _list(matchers):
            yield from ((event, _describe(hook)) for hook in _list(member(matcher, "hooks")))


def servers_in(settings: object) -> Iterator[tuple[str, str]]:
    return ((name, _describe(server)) for name, server in _entries(member(settings, "mcpServers")))


def _entries(value: Any) -> list[tuple[str, Any]]:
    return list(value.items()) if isinstance(value, dict) else []


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _describe(entry: Any) -> str:
    """Without a server's variables and headers, which hold its secrets."""
    if command := member(entry, "command"):
        return " ".join(map(str, [command, *_list(member(entry, "args"))]))
    if isinstance(entry, dict):
        entry = {key: value for key, value in entry.items() if key not in ("headers", "env")}
    return json.dumps(entry, ensure_ascii=False)
