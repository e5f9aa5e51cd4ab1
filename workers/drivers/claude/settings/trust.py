"""What needs consent in a folder that Claude Code does not trust. Under the SDK, the CLI never asks."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from etabli.protocol.consent import Power
from etabli.protocol.private.agreements import agreed_in
from etabli.protocol.private.disk import state_folder
from etabli.workers.drivers.claude.files import global_state_file, member, read_object
from etabli.workers.drivers.claude.settings import definitions
from etabli.workers.drivers.claude.settings.front_matter import FrontMatter
from etabli.workers.drivers.claude.settings.granted import was_granted
from etabli.workers.drivers.claude.settings.layers import settings_files
from etabli.workers.drivers.claude.settings.powers.in_json import in_schedule, in_servers, in_settings
from etabli.workers.drivers.claude.settings.powers.in_markdown import (
    disguised_link,
    in_definition,
    leading_outside,
)
from etabli.workers.drivers.claude.settings.walk import Walk
from etabli.workers.drivers.finding import Finding, by_kind
from etabli.workers.drivers.shown_settings import as_excerpt
from etabli.workers.git.repository import checkout_root, main_checkout, up_to_root


def powers_of(folder: Path) -> list[Power]:
    """Lists all that needs consent, sorted by kind. The list is empty if Claude Code trusts the folder."""
    if _is_trusted(folder):
        return []
    return by_kind(_PowerSearch(folder).powers())


def powers_to_agree(folder: Path) -> list[Power]:
    """Lists the powers that the person has not yet agreed to for good."""
    agreed = agreed_in(state_folder(), folder)
    return [power for power in powers_of(folder) if power.id not in agreed]


def _is_trusted(folder: Path) -> bool:
    """A folder inherits trust from its parents up to its repository's root, and from its main checkout."""
    projects = member(read_object(global_state_file()), "projects")
    places = (*up_to_root(folder), main_checkout(folder))
    return any(member(projects, str(place), "hasTrustDialogAccepted") is True for place in places)


class _PowerSearch:
    """Goes through every file that Claude Code would load from the project."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._root = checkout_root(folder)
        self._walk = Walk()

    def powers(self) -> Iterator[Power]:
        folder, walk = self._folder, self._walk
        for file, source in settings_files(folder).items():
            if source in ("local", "project"):
                yield from self._json(file, in_settings)
        # The CLI loads the servers of every parent folder, even beyond the repository.
        for place in (folder, *folder.parents):
            yield from self._json(place / ".mcp.json", in_servers)
        yield from self._definitions(definitions.project_definitions(folder, walk))
        for claude in definitions.claude_folders(folder):
            yield from self._plugins(claude)
            yield from self._workflows(claude)
            yield from self._json(claude / "scheduled_tasks.json", in_schedule)
        inner = definitions.inner_places(folder, walk)
        for place in inner:
            if not definitions.is_user_folder(place / ".claude"):
                yield from self._definitions(definitions.skills_in(place / ".claude", walk))
        for place in (folder, *folder.parents, *inner):
            yield from self._instructions(place)
        yield from (Finding("unreadable").as_power(path, folder) for path in walk.unreadable)
        yield from (Finding("too_large").as_power(path, folder) for path in walk.too_large)

    def _in(self, file: Path, findings: Iterable[Finding]) -> Iterator[Power]:
        for finding in findings:
            if not was_granted(self._folder, finding.kind, finding.value):
                yield finding.as_power(file, self._folder)

    def _json(self, file: Path, find: Callable[[dict[str, Any]], Iterable[Finding]]) -> Iterator[Power]:
        if not self._walk.reaches(file):
            return
        if (content := read_object(file)) is not None and not file.is_fifo():
            with contextlib.suppress(RecursionError):
                yield from self._in(file, find(content))
                return
        # The CLI may be able to read a file that we cannot, so it needs consent.
        self._walk.unreadable.append(file)

    def _definitions(self, found: Iterable[definitions.Definition]) -> Iterator[Power]:
        for definition in found:
            yield from self._in(definition.file, in_definition(definition, self._folder, self._root))

    def _plugins(self, claude: Path) -> Iterator[Power]:
        """A plugin can bring anything, so it is listed whatever it holds."""
        walk = self._walk
        for plugin in (*walk.children(claude / "skills"), *walk.children(claude / "plugins")):
            if walk.reaches(plugin / ".claude-plugin"):
                parts = ", ".join(part.name for part in walk.children(plugin))
                yield from self._in(plugin, [Finding("plugin", plugin.name, parts)])
                yield from self._json(plugin / "hooks" / "hooks.json", _in_plugin_hooks)
                yield from self._json(plugin / ".mcp.json", in_servers)

    def _workflows(self, claude: Path) -> Iterator[Power]:
        for file in self._walk.files(claude / "workflows", "js"):
            script = FrontMatter(file).text.strip()
            yield from self._in(file, [Finding("workflow", file.stem, as_excerpt(script), script)])

    def _instructions(self, place: Path) -> Iterator[Power]:
        """Finds instruction files that link out of the project, since the CLI follows such links."""
        claude = place / ".claude"
        is_user_folder = definitions.is_user_folder(claude)
        # Above the project, a link to Markdown is taken for the person's own doing.
        find = leading_outside if place.is_relative_to(self._root) else disguised_link
        for file in (place / name for name in definitions.INSTRUCTION_FILES):
            if not (is_user_folder and file.parent == claude) and self._walk.reaches(file):
                yield from self._in(file, find(file, self._root))
        for name in () if is_user_folder else ("rules", "output-styles"):
            for file in self._walk.files(claude / name, ".md"):
                yield from self._in(file, disguised_link(file, self._root))


def _in_plugin_hooks(declared: dict[str, Any]) -> Iterator[Finding]:
    return in_settings({key: value for key, value in declared.items() if key != "description"})
