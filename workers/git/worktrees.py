"""A repository's worktrees as git lists them, and the folder where ours go."""

import itertools
from pathlib import Path
from typing import NamedTuple

from etabli.workers.git.command import GitError, git_answer, git_entries, git_line
from etabli.workers.git.repository import checkout_named_by


class WorktreeEntry(NamedTuple):
    path: Path
    # None if HEAD is detached, or if the repository is bare.
    branch: str | None
    head: str
    # Why it is locked, which can be empty. None if it is not.
    lock: str | None
    # Git has found its folder missing.
    is_prunable: bool


def worktree_entries(folder: Path) -> list[WorktreeEntry]:
    """Parses `git worktree list`, whose first entry is the main checkout."""
    try:
        lines = git_entries(folder, "worktree", "list", "--porcelain", "-z")
    except GitError:
        # Before 2.36 git has no `-z` here, which only a path that holds a line break needs.
        lines = git_line(folder, "worktree", "list", "--porcelain").split("\n")
    groups = (group for is_entry, group in itertools.groupby(lines, bool) if is_entry)
    main, *others = (_entry(dict(line.partition(" ")[::2] for line in group)) for group in groups)
    # For a submodule, git names its repository here, which lies in the superproject's `.git`.
    return [main._replace(path=checkout_named_by(main.path) or main.path), *others]


def _entry(fields: dict[str, str]) -> WorktreeEntry:
    return WorktreeEntry(
        path=Path(fields["worktree"]),
        branch=fields.get("branch", "").removeprefix("refs/heads/") or None,
        head=fields.get("HEAD", ""),
        lock=fields.get("locked"),
        is_prunable="prunable" in fields,
    )


def worktrees_folder(root: Path) -> Path:
    """Our worktrees lie beside the repository. Inside it, the project's tools would index and build each."""
    outermost = root
    while superproject := git_answer(outermost, "rev-parse", "--show-superproject-working-tree"):
        outermost = Path(superproject)
    name = "-".join(root.relative_to(outermost.parent).parts)
    return outermost.with_name(f"{name}.worktrees")
