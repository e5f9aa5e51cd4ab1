"""A *power* is something that a project's files make an agent run or allow, and that needs consent.

A `Finding` is a power before it has its file, its id and its wording.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, get_args

from etabli.protocol.consent import Power, PowerKind
from etabli.protocol.text import well_formed

_ID_CHARS = 32
_LINES: dict[PowerKind, str] = {
    "variable": "Variable {name}: {value}",
    "hook": "{name} hook: {value}",
    "helper": "{name}: {value}",
    "server": "MCP server {name}: {value}",
    "approval": "{name}: {value}",
    "allow": "Allow rule: {value}",
    "directory": "Additional directory: {value}",
    "mode": "Default mode: {value}",
    "sandbox": "{name}: {value}",
    "plugin": "Plugin {name}: {value}",
    "marketplace": "Marketplace {name}: {value}",
    "agent": "Agent {name}, {value}",
    "skill": "Skill {name}, {value}",
    "command": "Command {name}, {value}",
    "shell": "/{name} runs: {value}",
    "workflow": "Workflow {name}: {value}",
    "schedule": "Scheduled prompt {name}: {value}",
    "outside": "{file} reads a file outside the project: {value}",
    "setting": "Setting {name}: {value}",
    "unreadable": "{file}: cannot be read, and may hold hooks or servers",
    "too_large": "{file}: has too many folders to search, and may hold skills or agents",
}


class Finding(NamedTuple):
    kind: PowerKind
    name: str = ""
    value: str = ""
    # What `value` was made from, if it leaves something out. A change to it needs consent again.
    source: object = None

    def as_power(self, file: Path, folder: Path) -> Power:
        place = str(file.relative_to(folder) if folder in file.parents else file)
        id = hashlib.sha256(json.dumps([place, *self]).encode()).hexdigest()[:_ID_CHARS]
        place, name, value = map(well_formed, (place, self.name, self.value))
        line = _LINES[self.kind].format(file=well_formed(str(file)), name=name, value=value)
        return Power(id, self.kind, place, name, value, line)


def by_kind(powers: Iterable[Power]) -> list[Power]:
    """Each power once, in the order in which a consent card lists the kinds."""
    return sorted(dict.fromkeys(powers), key=lambda power: get_args(PowerKind).index(power.kind))
