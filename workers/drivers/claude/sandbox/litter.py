"""Keeps the sandbox's placeholders out of the agent's commits, and removes those that are left.

A placeholder is the empty file that the sandbox puts at a missing path, so that no command can create it.
"""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from etabli.workers.drivers.claude.sandbox.bounds import Bounds
from etabli.workers.git.command import GitError, as_variables, git_line
from etabli.workers.git.placeholders import is_placeholder
from etabli.workers.git.repository import checkout_root, main_checkout

# What Claude Code protects by itself in a run's folder.
GUARDED_NAMES = (
    *(".mcp.json", ".gitconfig", ".gitmodules", ".ripgreprc", ".vscode", ".idea"),
    *(".bashrc", ".bash_profile", ".zshrc", ".zprofile", ".profile"),
)
_IN_CLAUDE_FOLDER = (
    *("settings.json", "settings.local.json", "launch.json", "scheduled_tasks.json", "loop.md"),
    *("skills", "hooks", "workflows", "routines", "output-styles", "commands", "agents"),
)


def _places(bounds: Bounds) -> list[Path]:
    names = (*GUARDED_NAMES, *(f".claude/{name}" for name in _IN_CLAUDE_FOLDER))
    return [*(folder / name for folder in bounds.folders for name in names), *bounds.in_reach]


def ignoring_variables(bounds: Bounds, variables: Mapping[str, str]) -> dict[str, str]:
    """Has the agent's git ignore the placeholders, on which `git add --all` would fail."""
    missing = (each for each in _places(bounds) if is_placeholder(each) or not os.path.lexists(each))
    lines = [f"\n/{each.relative_to(checkout_root(each.parent))}" for each in missing]
    # The file goes with the attachments, the one folder of ours that the sandbox can read.
    file = bounds.attachments / "ignored-by-git"
    bounds.attachments.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.write_bytes(_own_patterns(bounds, variables) + os.fsencode("".join(lines)))
    return as_variables({"core.excludesFile": str(file)}, variables)


def _own_patterns(bounds: Bounds, variables: Mapping[str, str]) -> bytes:
    """The person's own ignore patterns. Git reads a single excludes file, so ours must repeat them."""
    usual = Path(variables.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
    folder = bounds.folders[0]
    with contextlib.suppress(GitError, OSError):
        named = git_line(folder, "config", "--type=path", f"--default={usual}", "core.excludesFile")
        file = (checkout_root(folder) / named).resolve()
        # If that file is in the project, the agent could replace it with a link to the service's secret.
        if file.is_file() and not bounds.hides(file):
            return file.read_bytes()
    return b""


def tidy(bounds: Bounds) -> None:
    """Removes the placeholders that a killed CLI leaves, and the empty folders that any CLI leaves."""
    left = [each for each in _places(bounds) if is_placeholder(each)]
    if left and _is_in_use(left):
        return
    for file in left:
        with contextlib.suppress(OSError):
            file.unlink()
    for folder in {*bounds.folders, main_checkout(bounds.folders[0]) or bounds.folders[0]}:
        if (own := folder / ".claude").is_dir() and not own.is_symlink() and not _is_in_use([own]):
            with contextlib.suppress(OSError):
                (own / ".cc-writes").rmdir()
            with contextlib.suppress(OSError):
                own.rmdir()


def _is_in_use(paths: list[Path]) -> bool:
    """Whether a sandbox has a mount on one of the paths. Removing it would lift that sandbox's protection."""
    wanted = [os.fsencode(path).replace(b" ", rb"\040") for path in paths]
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            mounts = (process / "mountinfo").read_bytes()
            if any(each in mounts for each in wanted):
                return True
    return False
