"""What Claude Code would load in a project's folder, read from the files so that no CLI need start."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from etabli.protocol.replies.listings import Resource, SettingsSource
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.files import (
    config_folder,
    folder_name,
    global_state_file,
    member,
    read_object,
)
from etabli.workers.drivers.claude.settings.definitions import Definition, definitions_in, project_definitions
from etabli.workers.drivers.claude.settings.front_matter import FrontMatter
from etabli.workers.drivers.claude.settings.layers import MANAGED, presets, settings_files
from etabli.workers.drivers.claude.settings.trust import powers_of, powers_to_agree
from etabli.workers.drivers.claude.settings.walk import Walk
from etabli.workers.text.json_fields import dict_in, list_in, without

__all__ = ["powers_of", "powers_to_agree", "presets", "resources"]

_DETAIL_CHARS = 300


def resources(folder: Path) -> Iterator[Resource]:
    walk = Walk()
    yield from _memory(folder, walk)
    yield from (_resource(each, "project") for each in project_definitions(folder, walk))
    yield from (_resource(each, "user") for each in definitions_in(config_folder().resolve(), walk))
    for file, source in settings_files(folder).items():
        yield from (Resource("hook", *hook, source) for hook in _hooks_in(read_object(file)))
    yield from _servers(folder)


def _resource(definition: Definition, source: SettingsSource) -> Resource:
    head = FrontMatter(definition.file)
    name = (definition.kind != "command" and head.field("name")) or well_formed(definition.name)
    return Resource(definition.kind, name, _summary(head), source)


def _memory(folder: Path, walk: Walk) -> Iterator[Resource]:
    files: dict[Path, SettingsSource] = {}
    for place in (folder, *folder.parents):
        files |= {place / "CLAUDE.md": "project", place / ".claude" / "CLAUDE.md": "project"}
        files[place / "CLAUDE.local.md"] = "local"
    files |= dict.fromkeys(walk.files(folder / ".claude" / "rules", ".md"), "project")
    user = config_folder().resolve()
    notes = user / "projects" / folder_name(str(folder)) / "memory" / "MEMORY.md"
    files |= dict.fromkeys([user / "CLAUDE.md", *walk.files(user / "rules", ".md"), notes], "user")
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
        yield from (Resource("server", *server, source) for server in _servers_in(settings))


def _summary(head: FrontMatter) -> str:
    return (head.field("description") or head.first_line)[:_DETAIL_CHARS]


def _hooks_in(settings: object) -> Iterator[tuple[str, str]]:
    for event in (by_event := dict_in(settings, "hooks")):
        for matcher in list_in(by_event, event):
            yield from ((event, _describe(hook)) for hook in list_in(matcher, "hooks"))


def _servers_in(settings: object) -> Iterator[tuple[str, str]]:
    return ((name, _describe(server)) for name, server in dict_in(settings, "mcpServers").items())


def _describe(entry: Any) -> str:
    """Shows what a hook or a server runs, leaving out the variables and headers that hold secrets."""
    if command := member(entry, "command"):
        return " ".join(map(str, [command, *list_in(entry, "args")]))
    if isinstance(entry, dict):
        entry = without(entry, "headers", "env")
    return json.dumps(entry, ensure_ascii=False)
