"""What *Always allow* does: which of the CLI's suggestions it applies, and how a card words them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from etabli.protocol.modes import MODES
from etabli.protocol.requests import Grant
from etabli.protocol.text import well_formed

# A change to the permissions, as the CLI spells it.
Update = dict[str, Any]

_SCOPES: dict[str | None, Literal["project", "shared", "user"]] = {
    "localSettings": "project",
    "projectSettings": "shared",
    "userSettings": "user",
}


def applicable(suggestions: Sequence[Update]) -> list[Update]:
    """The suggestions that a card can describe. Beside a rule, a change of mode is left out as too wide."""
    told = [update for update in suggestions if any(_grants(update))]
    has_rule = any(update["type"] == "addRules" for update in told)
    return [update for update in told if not (has_rule and update["type"] == "setMode")]


def describe(updates: Sequence[Update]) -> tuple[Grant, ...]:
    return tuple(grant for update in updates for grant in _grants(update))


def _grants(update: Update) -> Iterator[Grant]:
    scope = _SCOPES.get(update.get("destination")) or "session"
    match update:
        case {"type": "addRules", "behavior": "allow", "rules": rules}:
            for rule in rules:
                tool, content = rule["toolName"], rule.get("ruleContent")
                yield Grant("rule", well_formed(f"{tool}({content})" if content else tool), scope)
        case {"type": "addDirectories", "directories": paths}:
            yield from (Grant("directory", well_formed(path), scope) for path in paths)
        case {"type": "setMode", "mode": mode} if mode in MODES:
            yield Grant("mode", mode, scope)
