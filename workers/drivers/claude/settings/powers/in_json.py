"""The powers in a project's settings, MCP servers and scheduled prompts."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from etabli.protocol.consent import PowerKind
from etabli.workers.drivers.claude.settings.powers.finding import Finding

Key = tuple[str, ...]


def _keys(dotted: str) -> set[Key]:
    return {tuple(key.split(".")) for key in dotted.split()}


# These keys choose a model or a look, or only forbid. Two that seem as mild are left out on purpose:
# `cleanupPeriodDays` deletes transcripts, and `disableAllHooks` turns off the user's own guards.
_HARMLESS = _keys("""
    $schema model fallbackModel effortLevel alwaysThinkingEnabled showThinkingSummaries autoCompactEnabled
    language outputStyle theme editorMode verbose spinnerTipsEnabled showTurnDuration prefersReducedMotion
    syntaxHighlightingDisabled respectGitignore includeCoAuthoredBy includeGitInstructions
    attribution attribution.commit attribution.pr attribution.sessionUrl
    permissions.deny permissions.ask disabledMcpjsonServers
""")
_HARMLESS_VALUES: dict[Key, tuple[object, ...]] = {
    ("permissions", "defaultMode"): ("default", "manual", "plan"),
    ("permissions", "disableBypassPermissionsMode"): ("disable",),
    ("permissions", "disableAutoMode"): ("disable",),
    ("permissions", "blockReadsOutsideWorkingDirectories"): (True,),
    ("permissions", "blockWritesOutsideWorkingDirectories"): (True,),
    ("disableAutoMode",): ("disable",),
    ("disableSkillShellExecution",): (True,),
    ("enableAllProjectMcpServers",): (False,),
    ("enabledMcpjsonServers",): ([],),
}

# The tables below only choose how a power is shown. A key that is in none of them is shown as it is.
_GROUPS = _keys("permissions attribution sandbox sandbox.network sandbox.filesystem")
_ONE_PER_ITEM: dict[Key, PowerKind] = {
    ("permissions", "allow"): "allow",
    ("permissions", "additionalDirectories"): "directory",
}
_ONE_PER_NAME: dict[Key, PowerKind] = {
    ("env",): "variable",
    ("enabledPlugins",): "plugin",
    ("extraKnownMarketplaces",): "marketplace",
}
_HELPERS = _keys("""
    apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper customHeadersHelper
    proxyAuthHelper policyHelper processWrapper statusLine subagentStatusLine fileSuggestion
""")
_APPROVALS = _keys("enableAllProjectMcpServers enabledMcpjsonServers")

_SECRET_NAME = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)
# No path, address, command or `${VARIABLE}` has this form, so masking it hides nothing that needs review.
_SECRET_VALUE = re.compile(r"((?:Bearer |Basic )?[\w-]{4})[\w.+=-]{12,}", re.ASCII)
_PASSWORD_IN_ADDRESS = re.compile(r"\A([\w+]+://[\w.%-]*:)[\w.%-]+@", re.ASCII)


def in_settings(settings: dict[str, Any], under: Key = ()) -> Iterator[Finding]:
    for name, value in settings.items():
        key = (*under, name)
        if (key in _HARMLESS and _is_flat(value)) or value in _HARMLESS_VALUES.get(key, ()):
            continue
        if key in _GROUPS and isinstance(value, dict):
            yield from in_settings(value, key)
        elif key in _ONE_PER_ITEM and isinstance(value, list):
            yield from (Finding(_ONE_PER_ITEM[key], "", _text(item)) for item in value)
        elif key in _ONE_PER_NAME and isinstance(value, dict):
            for each, given in value.items():
                yield Finding(_ONE_PER_NAME[key], each, _text(_masked(each, given)), given)
        elif key == ("hooks",) and isinstance(value, dict):
            yield from (hook for event, groups in value.items() for hook in _hooks(event, groups))
        elif key in _HELPERS:
            yield Finding("helper", name, _program(value), value)
        else:
            yield Finding(_kind_of(key), ".".join(key), _text(value))


def in_servers(declared: dict[str, Any]) -> Iterator[Finding]:
    for key, value in declared.items():
        if key == "mcpServers" and isinstance(value, dict):
            yield from (Finding("server", name, _program(server), server) for name, server in value.items())
        elif key != "$schema":
            yield Finding("setting", key, _program(value), value)


def in_schedule(declared: dict[str, Any]) -> Iterator[Finding]:
    for key, value in declared.items():
        for task in value if key == "tasks" and isinstance(value, list) else [value]:
            match task:
                case {"cron": str(cron), "prompt": str(prompt)}:
                    yield Finding("schedule", cron, prompt)
                case _:
                    yield Finding("setting", key, _text(task))


def _kind_of(key: Key) -> PowerKind:
    if key == ("permissions", "defaultMode"):
        return "mode"
    return "sandbox" if key[0] == "sandbox" else "approval" if key in _APPROVALS else "setting"


def _hooks(event: str, groups: Any) -> Iterator[Finding]:
    for group in groups if isinstance(groups, list) else [groups]:
        match group:
            case {"hooks": list(hooks), **rest} if set(rest) <= {"matcher"}:
                yield from (Finding("hook", event, _program(hook), [hook, rest]) for hook in hooks)
            case _:
                yield Finding("hook", event, _text(group))


def _program(entry: Any) -> str:
    """Shows a command line and then its other settings, since a variable or an address can matter more."""
    if not isinstance(entry, dict):
        return _text(entry)
    rest = {key: _masked(key, value) for key, value in entry.items() if key not in ("timeout", "padding")}
    if not (isinstance(rest.get("command"), str) and isinstance(rest.get("args", []), list)):
        return _text(rest)
    line = " ".join([rest.pop("command"), *(shlex.quote(_text(each)) for each in rest.pop("args", []))])
    if rest.get("type") in ("command", "stdio"):
        del rest["type"]
    rest = {key: value for key, value in rest.items() if value != {}}
    return f"{line}\n{_text(rest)}" if rest else line


def _masked(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(key, each) if isinstance(each, str) else each for key, each in value.items()}
    secret = isinstance(value, str) and _SECRET_NAME.search(name) and _SECRET_VALUE.fullmatch(value)
    if secret:
        return f"{secret[1]}…"
    return _PASSWORD_IN_ADDRESS.sub(r"\1…@", value) if isinstance(value, str) else value


def _is_flat(value: Any) -> bool:
    return not any(isinstance(each, dict | list) for each in (value if isinstance(value, list) else [value]))


def _text(value: Any) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
