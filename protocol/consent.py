"""What a folder that Claude Code does not trust would change or run, for a person to agree to."""

import hashlib
import json
from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

# In the order in which they are listed.
PowerKind = Literal[
    "setup",
    "teardown",
    "script",
    "variable",
    "hook",
    "helper",
    "server",
    "approval",
    "allow",
    "directory",
    "mode",
    "sandbox",
    "plugin",
    "marketplace",
    "agent",
    "skill",
    "command",
    "shell",
    "workflow",
    "schedule",
    "outside",
    "setting",
    "unreadable",
    "too_large",
]

_ID_CHARS = 32


class Power(Struct, frozen=True):
    """One thing that a folder changes or runs."""

    # A hash of the other fields, so a consent no longer holds once any of them changes.
    id: str
    kind: PowerKind
    # The file that declares it: relative to the folder if it is inside.
    file: str
    name: str
    value: str
    # All of this as one line of English, for a client with no wording of its own.
    line: str


def repository_power(kind: PowerKind, file: str, name: str, value: str, label: str) -> Power:
    """Its id does not depend on the folder, so one consent serves every worktree of a repository."""
    id = hashlib.sha256(json.dumps([file, kind, name, value]).encode()).hexdigest()[:_ID_CHARS]
    return Power(id, kind, file, name, value, f"{label}: {value}")


def is_covered(powers: Iterable[Power], agreed: Collection[str]) -> bool:
    return {power.id for power in powers} <= set(agreed)
