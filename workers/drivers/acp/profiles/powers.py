"""Lists what a project's files would make an agent run or allow: all that is not known to be harmless."""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from etabli.protocol.consent import Power, PowerKind
from etabli.workers.drivers.acp.profiles.config_files import is_there, read_settings, read_text
from etabli.workers.drivers.finding import Finding, by_kind
from etabli.workers.drivers.links import differs_by_process
from etabli.workers.drivers.shown_settings import as_excerpt, as_program, as_text, masked

# A link to `/` must not hold up an opening, and nobody would read a longer list.
_MOST_ENTRIES = 500
# Each member of such a setting is a power of its own.
_TABLES: tuple[PowerKind, ...] = ("server", "hook", "agent", "command")
# As dotenv reads it: a name can stand on a line of its own, above its `=`.
_ASSIGNMENT = re.compile(r"^[^\S\n]*(?:export\s+)?([\w.-]+)\s*[=:](.*)", re.MULTILINE)


class PowerSearch:
    def __init__(self, folder: Path, agents_own: Collection[Path]) -> None:
        """`agents_own` are the person's own folders of configuration, which need no consent."""
        self._folder = folder
        self._own = {os.path.realpath(each) for each in agents_own}
        self._found: list[Power] = []

    @property
    def powers(self) -> list[Power]:
        return by_kind(self._found)

    def is_projects(self, config_folder: Path) -> bool:
        return is_there(config_folder) and os.path.realpath(config_folder) not in self._own

    def settings(self, file: Path, kinds: Mapping[str, PowerKind], harmless: Collection[str]) -> None:
        if (settings := read_settings(file)) is None:
            # The agent may be able to read a file that we cannot.
            self._add("unreadable", file, source=read_text(file))
            return
        # TOML has dates, which JSON lacks.
        for key, value in json.loads(json.dumps(settings, default=str)).items():
            kind = kinds.get(key, "setting")
            if kind in _TABLES and isinstance(value, dict):
                for name, member in value.items():
                    self._add(kind, file, name, as_program(member), member)
            # OpenCode puts a file's text, or a variable, in place of such a mark.
            elif key not in harmless or re.search(r"\{(file|env):", as_text(value)):
                self._add(
                    "setting" if kind in _TABLES else kind, file, key, as_text(masked(key, value)), value
                )

    def files(self, top: Path, kinds: Mapping[str, PowerKind], skipped: Collection[str]) -> None:
        """Every file in a folder of configuration. `kinds` and `skipped` go by the names just inside it."""
        for count, path in enumerate(_tree(top, skipped)):
            if count == _MOST_ENTRIES:
                self._add("too_large", top)
                return
            if _can_list(path):
                continue
            name = path.relative_to(top)
            if (text := read_text(path)) is None:
                self._add("unreadable", path)
            else:
                start = as_excerpt(text.strip())
                self._add(kinds.get(name.parts[0], "setting"), path, str(name), start, text)

    def variables(self, file: Path) -> None:
        """A secret is masked, but a change to it still needs consent."""
        if not is_there(file) or _can_list(file):  # A virtual environment is often a folder named `.env`.
            return
        if (text := read_text(file)) is None:
            self._add("unreadable", file)
            return
        # JavaScript takes a byte order mark for a space, wherever it stands.
        lines = text.replace("\ufeff", " ").splitlines()
        for name, value in _ASSIGNMENT.findall("\n".join(lines)):
            # A quoted value can go on over the lines below.
            self._add("variable", file, name, masked(name, value.strip().strip("\"'")), text)

    def _add(
        self, kind: PowerKind, file: Path, name: str = "", value: str = "", source: object = None
    ) -> None:
        self._found.append(Finding(kind, name, value, source).as_power(file, self._folder))


def _can_list(path: Path) -> bool:
    return not differs_by_process(path) and os.path.isdir(path) and os.access(path, os.R_OK)  # noqa: PTH112


def _tree(folder: Path, skipped: Collection[str] = ()) -> Iterator[Path]:
    """Follows links, as the agents do. The system ends a loop of them, at an entry that cannot be read."""
    for path in sorted(folder.iterdir()) if _can_list(folder) else ():
        if path.name not in skipped:
            yield path
            yield from _tree(path)
