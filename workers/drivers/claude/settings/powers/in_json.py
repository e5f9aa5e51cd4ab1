"""The powers in a project's settings, MCP servers and scheduled prompts."""

from collections.abc import Iterator
from typing import Any

from etabli.protocol.consent import PowerKind
from etabli.workers.drivers.finding import Finding
from etabli.workers.drivers.shown_settings import as_program, as_text, masked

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


def in_settings(settings: dict[str, Any], under: Key = ()) -> Iterator[Finding]:
    for name, value in settings.items():
        key = (*under, name)
        if (key in _HARMLESS and _is_flat(value)) or value in _HARMLESS_VALUES.get(key, ()):
            continue
        if key in _GROUPS and isinstance(value, dict):
            yield from in_settings(value, key)
        elif key in _ONE_PER_ITEM and isinstance(value, list):
            yield from (Finding(_ONE_PER_ITEM[key], "", as_text(item)) for item in value)
        elif key in _ONE_PER_NAME and isinstance(value, dict):
            for each, given in value.items():
                yield Finding(_ONE_PER_NAME[key], each, as_text(masked(each, given)), given)
        elif key == ("hooks",) and isinstance(value, dict):
            yield from (hook for event, groups in value.items() for hook in _hooks(event, groups))
        elif key in _HELPERS:
            yield Finding("helper", name, as_program(value), value)
        else:
            yield Finding(_kind_of(key), ".".join(key), as_text(value))


def in_servers(declared: dict[str, Any]) -> Iterator[Finding]:
    for key, value in declared.items():
        if key == "mcpServers" and isinstance(value, dict):
            yield from (Finding("server", name, as_program(server), server) for name, server in value.items())
        elif key != "$schema":
            yield Finding("setting", key, as_program(value), value)


def in_schedule(declared: dict[str, Any]) -> Iterator[Finding]:
    for key, value in declared.items():
        for task in value if key == "tasks" and isinstance(value, list) else [value]:
            match task:
                case {"cron": str(cron), "prompt": str(prompt)}:
                    yield Finding("schedule", cron, prompt)
                case _:
                    yield Finding("setting", key, as_text(task))


def _kind_of(key: Key) -> PowerKind:
    if key == ("permissions", "defaultMode"):
        return "mode"
    return "sandbox" if key[0] == "sandbox" else "approval" if key in _APPROVALS else "setting"


def _hooks(event: str, groups: Any) -> Iterator[Finding]:
    for group in groups if isinstance(groups, list) else [groups]:
        match group:
            case {"hooks": list(hooks), **rest} if set(rest) <= {"matcher"}:
                yield from (Finding("hook", event, as_program(hook), [hook, rest]) for hook in hooks)
            case _:
                yield Finding("hook", event, as_text(group))


def _is_flat(value: Any) -> bool:
    return not any(isinstance(each, dict | list) for each in (value if isinstance(value, list) else [value]))
