"""The worktrees that runs have left on this machine, and the disk that they take."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from etabli.protocol.replies.branches import KnownWorktree
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.git.command import GitError, check_not_cancelled
from etabli.workers.git.repository import count_worktrees
from etabli.workers.git.worktrees import worktree_entries

_BLOCK_BYTES = 512


def known_worktrees(runs: Sequence[Run]) -> Iterator[KnownWorktree]:
    for repository in sorted({run.repository for run in runs}):
        with contextlib.suppress(GitError):
            entries = worktree_entries(Path(repository))[1:] if count_worktrees(Path(repository)) else []
            for entry in entries:
                if (path := entry.path).is_dir():
                    living = (run.run for run in runs if run.is_listed and Path(run.cwd).is_relative_to(path))
                    yield KnownWorktree(
                        well_formed(str(path)), repository, well_formed(entry.branch), tuple(living)
                    )


def measure(folder: Path) -> int:
    """Counts as `du` does: blocks, a file with several names once, and no link followed."""
    total, seen, folders = 0, set(), [str(folder)]
    while folders:
        check_not_cancelled()
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif status.st_nlink > 1:
                    if status.st_ino in seen:
                        continue
                    seen.add(status.st_ino)
                total += status.st_blocks * _BLOCK_BYTES
    return total
