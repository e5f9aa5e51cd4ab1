"""Which edits the mode `acceptEdits` allows with no card."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from etabli.protocol.private.disk import state_folder
from etabli.workers.drivers.acp.profiles.profile import Shape
from etabli.workers.drivers.acp.profiles.shapes import changed_paths, paths_of
from etabli.workers.drivers.links import differs_by_process
from etabli.workers.text.json_fields import Json

# A file of one of these names, or in a folder of one, can make something run later with no request.
_CONFIGURATION = frozenset(
    (
        *(".git", ".gitconfig", ".gitmodules", ".githooks", ".husky", ".etabli.toml"),
        *(".agents", ".claude", ".claude.json", ".mcp.json", ".codex", ".gemini", ".env"),
        *(".opencode", "opencode.json", "opencode.jsonc", ".vscode", ".idea", ".envrc"),
        *(".config", ".ssh", ".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile"),
    )
)


def is_acceptable(shape: Shape, call: Json, cwd: Path, extra_folders: Iterable[str]) -> bool:
    """True for an edit whose every path really lies in the run's folders, and is no configuration."""
    paths, folders = changed_paths(*shape), [cwd, *map(Path, extra_folders)]
    try:
        return bool(paths) and all(_is_ordinary(path, cwd, folders) for path in (*paths, *paths_of(call)))
    except (OSError, ValueError):
        return False


def _is_ordinary(path: str, cwd: Path, folders: list[Path]) -> bool:
    named = cwd / path
    # Agents differ on `~`, and on whether `..` after a link leaves the link or its target.
    if not path or path.startswith("~") or ".." in named.parts or differs_by_process(named):
        return False
    real = Path(os.path.realpath(named))
    if real.is_relative_to(os.path.realpath(state_folder())):
        return False
    inner = _within(real, [Path(os.path.realpath(folder)) for folder in folders])
    if inner is None:
        return False
    parts = (*inner.parts, *(_within(named, folders) or Path(named.name)).parts)
    if any(part.casefold() in _CONFIGURATION for part in parts):
        return False
    if not os.path.lexists(real):
        return True
    # A hard link may be another name for a file outside.
    status = real.stat()
    return stat.S_ISREG(status.st_mode) and status.st_nlink == 1


def _within(path: Path, folders: list[Path]) -> Path | None:
    return next((path.relative_to(folder) for folder in folders if path.is_relative_to(folder)), None)
