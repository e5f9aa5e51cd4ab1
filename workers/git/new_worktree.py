"""Makes the worktree and the branch of a new run, and takes them back if its opening fails."""

import contextlib
import itertools
import re
import shutil
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.workers.git.bases import has_ref
from etabli.workers.git.clone_settings import skipped_filters
from etabli.workers.git.command import GitError, git, git_answer, git_line
from etabli.workers.git.starting_point import is_branch_name, remote_having, starting_base
from etabli.workers.git.worktrees import worktree_entries, worktrees_folder

_BRANCH_WORDS, _BRANCH_CHARS, _ID_CHARS = 5, 40, 4
# A branch's name does not end with one of these small words, in either language of the page.
_FILLERS = re.compile(
    r"a|an|and|as|at|by|for|from|if|in|into|is|its|my|of|on|or|our|so|that|the|this|to|when|with"
    r"|au|aux|avec|ce|d|dans|de|des|du|en|et|l|la|le|les|ou|par|pour|que|qui|sur|un|une"
)


def branch_for(title: str, run: str) -> str:
    """The title's first words. The start of the run's id tells apart two runs of the same prompt."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = " ".join(re.findall(r"[a-z0-9]+", plain)[:_BRANCH_WORDS])[:_BRANCH_CHARS].split()
    while words and _FILLERS.fullmatch(words[-1]):
        words.pop()
    return f"{'-'.join(words) or 'work'}-{run[:_ID_CHARS]}"


def free_branch_for(folder: Path, title: str, run: str) -> str:
    """As `branch_for`, but with the run's whole id if another run has that name.

    That happens when a schedule sends one prompt so often that two ids come to start alike.
    """
    branch = branch_for(title, run)
    is_taken = has_ref(folder, f"refs/heads/{branch}") and not _was_made_for(folder, branch, run)
    return branch + run[_ID_CHARS:] if is_taken else branch


class NewWorktree(NamedTuple):
    root: Path
    # The counterpart in it of the folder that was opened.
    folder: Path
    base: str
    base_commit: str


@contextlib.contextmanager
def new_worktree(
    folder: Path, branch: str, base: str | None, run: str, *, may_track: bool, commit: str | None = None
) -> Iterator[NewWorktree]:
    """Makes the worktree, and its branch if need be. An error in the block removes both again.

    With `may_track`, a new branch starts from the remote branch of the same name, if there is one.
    """
    with contextlib.ExitStack() as undoing:
        try:
            inner = git_line(folder, "rev-parse", "--show-prefix")
            if not is_branch_name(folder, branch):
                raise GitError(f"“{branch}” is not a valid name for a branch")
            start = starting_base(folder, base)
            commit = commit or start.commit
            if _was_made_for(folder, branch, run):
                _clear_earlier_try(folder, branch)
            if not has_ref(folder, f"refs/heads/{branch}"):
                remote = remote_having(folder, branch) if may_track else None
                _make_branch(folder, branch, commit, remote, run)
                # Git refuses this deletion if another run has checked the branch out meanwhile, as it should.
                undoing.callback(git_answer, folder, "branch", "-D", branch)
            path = _claim_path(folder, branch)
            undoing.callback(_take_back, folder, path)
            git(folder, "worktree", "add", "--quiet", str(path), branch, may_fetch=True)
            if skipped_filters(path):
                _settle_index(path)
        except GitError as error:
            raise Refusal("no_worktree", well_formed(str(error))) from error
        inside = (path / inner).resolve()
        is_there = inside.is_dir() and inside.is_relative_to(path.resolve())
        yield NewWorktree(
            path.resolve(), inside if is_there else path.resolve(), well_formed(start.name), commit
        )
        undoing.pop_all()


def _make_branch(folder: Path, branch: str, commit: str, remote: str | None, run: str) -> None:
    """The branch never tracks its base, or a plain `git push` could land on the base."""
    start = f"refs/remotes/{remote}/{branch}" if remote else commit
    git(folder, "update-ref", "--create-reflog", "-m", _made_for(run), f"refs/heads/{branch}", start, "")
    if remote:
        # `--track` would refuse in a clone that fetches a single branch.
        git(folder, "config", f"branch.{branch}.remote", remote)
        git(folder, "config", f"branch.{branch}.merge", f"refs/heads/{branch}")


def _made_for(run: str) -> str:
    return f"branch: Created for the run {run}"


def _was_made_for(folder: Path, branch: str, run: str) -> bool:
    """Whether an opening of this same run made the branch, and it has not moved since."""
    listing = ("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs")
    log = git_answer(folder, *listing, f"refs/heads/{branch}", "--") or ""
    steps = [line.partition(" ") for line in log.splitlines()]
    return len({commit for commit, _, _ in steps}) == 1 and steps[-1][2] == _made_for(run)


def _clear_earlier_try(folder: Path, branch: str) -> None:
    """Removes what an earlier opening of this run left when it was killed.

    A worktree that somebody has worked in since is kept.
    """
    main, *others = worktree_entries(folder)
    usual = worktrees_folder(main.path) / branch.replace("/", "-")
    for entry in others:
        path, has_branch = entry.path, entry.branch == branch
        # Git keeps a new worktree locked until its files are all there, and gives it its branch late.
        if entry.lock == "initializing" and (has_branch or (path == usual and entry.branch is None)):
            shutil.rmtree(path, ignore_errors=True)
            _take_back(folder, path)
        elif has_branch:
            git_answer(folder, "worktree", "remove", str(path))
    with contextlib.suppress(OSError):
        usual.rmdir()
    git_answer(folder, "branch", "-D", branch)


def _claim_path(folder: Path, branch: str) -> Path:
    """Makes the worktree's empty folder, under a name that is free.

    Making it claims the name, so two runs that open at once never share a folder, or remove each other's.
    """
    known = [entry.path for entry in worktree_entries(folder)]
    name, parent = branch.replace("/", "-"), worktrees_folder(known[0])
    try:
        parent.mkdir(exist_ok=True)
        for number in itertools.count(1):
            # A worktree that git knows may only be missing for now, as on a disk that is not mounted.
            if (path := parent / (f"{name}-{number}" if number > 1 else name)) not in known:
                with contextlib.suppress(FileExistsError):
                    path.mkdir()
                    break
    except OSError as error:
        raise GitError(f"{error.filename}: {error.strerror}") from error
    return path


def _settle_index(root: Path) -> None:
    """Writes the index again a second later, while the clone's filters can still run.

    Git reads again any file that was written in the same second as the index. Our snapshots would do that
    without the clone's filters, so a file that git-crypt has just decrypted would count as changed, and its
    plain text would be stored.
    """
    time.sleep(1)
    git(root, "update-index", "-q", "--refresh", "--force-write-index")


def _take_back(folder: Path, path: Path) -> None:
    # A second `--force` removes a locked worktree, as one is when its checkout was interrupted.
    git_answer(folder, "worktree", "remove", "--force", "--force", str(path))
    for each in (path, path.parent):
        with contextlib.suppress(OSError):
            each.rmdir()
