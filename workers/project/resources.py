"""What Claude Code loads in a folder, found in the files so that no CLI need start."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from etabli.protocol.replies.listings import Resource, SettingsSource
from etabli.protocol.text import well_formed
from etabli.workers.claude.automation import hooks_in, servers_in
from etabli.workers.claude.files import config_folder, global_state_file, member, read_object
from etabli.workers.claude.front_matter import FrontMatter
from etabli.workers.claude.repository import up_to_root
from etabli.workers.claude.settings import MANAGED, settings_files

_DETAIL_CHARS = 300
_PATTERNS: dict[Literal["skill", "command", "agent"], str] = {
    "skill": "skills/*/SKILL.md",
    "command": "commands/**/*.md",
    "agent": "agents/**/*.md",
}


def resources(folder: Path) -> Iterator[Resource]:
    yield from _memory(folder)
    places: dict[Path, SettingsSource] = {place / ".claude": "project" for place in up_to_root(folder)}
    places[config_folder().resolve()] = "user"
    for place, source in places.items():
        for kind, pattern in _PATTERNS.items():
            for file in sorted(place.glob(pattern)):
                head = FrontMatter(file)
                parts = file.relative_to(place).with_suffix("").parts[1:]
                own_name = parts[0] if kind == "skill" else ":".join(parts)
                name = (kind != "command" and head.field("name")) or well_formed(own_name)
                yield Resource(kind, name, _summary(head), source)
    for file, source in settings_files(folder).items():
        yield from (Resource("hook", *hook, source) for hook in hooks_in(read_object(file)))
    yield from _servers(folder)


def _memory(folder: Path) -> Iterator[Resource]:
    files: dict[Path, SettingsSource] = {}
    for place in (folder, *folder.parents):
        files |= {place / "CLAUDE.md": "project", place / ".claude" / "CLAUDE.md": "project"}
        files[place / "CLAUDE.local.md"] = "local"
    files |= dict.fromkeys(sorted(folder.glob(".claude/rules/**/*.md")), "project")
    user = config_folder().resolve()
    notes = user / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(folder)) / "memory" / "MEMORY.md"
    files |= dict.fromkeys([user / "CLAUDE.md", *sorted(user.glob("rules/**/*.md")), notes], "user")
    files[MANAGED / "CLAUDE.md"] = "managed"
    for file, source in files.items():
        with contextlib.suppress(OSError):
            if file.is_file():
                yield Resource("memory", well_formed(str(file)), _summary(FrontMatter(file)), source)


def _servers(folder: Path) -> Iterator[Resource]:
    state = read_object(global_state_file())
    declared: list[tuple[object, SettingsSource]] = [(member(state, "projects", str(folder)), "local")]
    declared += ((read_object(place / ".mcp.json"), "project") for place in (folder, *folder.parents))
    declared.append((state, "user"))
    for settings, source in declared:
        yield from (Resource("server", *server, source) for server in servers_in(settings))


def _summary(head: FrontMatter) -> str:
    return (head.field("description") or head.first_line)[:_DETAIL_CHARS]
