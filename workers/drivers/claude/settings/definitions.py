"""Where Claude Code finds the agents, skills, commands and instructions of a folder."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from etabli.workers.drivers.claude.files import Entry, config_folder
from etabli.workers.drivers.claude.settings.walk import Walk
from etabli.workers.git.command import GitError, check_ignore, git_entries
from etabli.workers.git.repository import main_checkout, up_to_root

DefinitionKind = Literal["skill", "command", "agent"]

INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/AGENTS.md")
# In lower case, since the disk may ignore case.
_SIGNS_OF_CLAUDE = {name.partition("/")[0].lower() for name in INSTRUCTION_FILES}


class Definition(NamedTuple):
    kind: DefinitionKind
    # Taken from the path. The front matter of an agent or a skill can give another name.
    name: str
    file: Path


def claude_folders(folder: Path) -> list[Path]:
    """The project's `.claude` folders that are read at the start, and that of a worktree's checkout."""
    places = dict.fromkeys((*up_to_root(folder), main_checkout(folder) or folder))
    return [place / ".claude" for place in places if not is_user_folder(place / ".claude")]


def is_user_folder(claude: Path) -> bool:
    return os.path.realpath(claude) == os.path.realpath(config_folder())


def project_definitions(folder: Path, walk: Walk) -> Iterator[Definition]:
    """A worktree inherits its main checkout's agents, skills or commands only if it has no such folder."""
    places = list(up_to_root(folder))
    own = {part.name for part in walk.children(places[-1] / ".claude") if os.path.isdir(part)}  # noqa: PTH112
    for claude in claude_folders(folder):
        for definition in definitions_in(claude, walk):
            if claude.parent in places or f"{definition.kind}s" not in own:
                yield definition


def definitions_in(claude: Path, walk: Walk) -> Iterator[Definition]:
    yield from skills_in(claude, walk)
    for file in walk.files(claude / "commands", ".md"):
        path = file.relative_to(claude / "commands")
        is_skill = path.name.lower() == "skill.md" and path.parent.name
        yield Definition("command", ":".join((path.parent if is_skill else path.with_suffix("")).parts), file)
    yield from (Definition("agent", file.stem, file) for file in walk.files(claude / "agents", ".md"))


def skills_in(claude: Path, walk: Walk) -> Iterator[Definition]:
    for skill in walk.children(claude / "skills"):
        if walk.reaches(skill / "SKILL.md"):
            yield Definition("skill", skill.name, skill / "SKILL.md")


def inner_places(folder: Path, walk: Walk) -> list[Path]:
    """The subfolders whose skills and instructions are loaded once the agent reads a file in them."""
    skipped = _ignored_folders(folder) | {os.path.realpath(config_folder())}

    def enters(entry: Entry) -> bool:
        return not (entry.name == ".git" or entry.is_symlink() or entry.path in skipped)

    places = set()
    for entry in walk.tree(folder, enters):
        if entry.name.lower() in _SIGNS_OF_CLAUDE:
            places.add(Path(entry).parent)
        elif entry.is_symlink() and os.path.lexists(f"{entry.path}/.claude"):
            places.add(Path(entry))
    return sorted(places - {folder})


def _ignored_folders(folder: Path) -> set[str]:
    """The folders that git ignores. Claude Code loads no skill from them, and they can be huge."""
    if main_checkout(folder):
        with contextlib.suppress(GitError):
            flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
            listed = [path[:-1] for path in git_entries(folder, "ls-files", *flags) if path.endswith("/")]
            # `ls-files` also lists a folder whose files are all ignored, so `check-ignore` has the last word.
            return {str(folder / path) for path in check_ignore(folder, listed)}
    return set()
