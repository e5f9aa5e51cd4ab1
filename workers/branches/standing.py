"""How a run's branch stands against its base and its remote."""

from pathlib import Path

from etabli.protocol.replies.branches import Branch
from etabli.protocol.text import well_formed
from etabli.workers.branches.position import Position, is_ancestor, tree_of, under_way
from etabli.workers.branches.remotes import count_unpushed, push_remote
from etabli.workers.branches.trial import try_merge
from etabli.workers.branches.uncommitted import uncommitted_changes
from etabli.workers.git.command import git_answer, git_entries, git_line

# How many of the base's commits are tried, to find the one that squashed a branch.
_SQUASH_CANDIDATES = 10


def describe_branch(at: Position) -> Branch:
    behind, ahead, merged = 0, 0, False
    if at.base and at.head:
        counts = git_line(at.root, "rev-list", "--left-right", "--count", f"{at.base.commit}...{at.head}")
        behind, ahead = map(int, counts.split())
        merged = not ahead or is_merged(at.root, at.head, at.base.commit)
    remote = push_remote(at.root, at.branch) if at.branch and at.head else None
    return Branch(
        name=well_formed(at.branch),
        base=well_formed(at.base.name) if at.base else None,
        base_is_local=bool(at.base and at.base.is_local),
        ahead=ahead,
        behind=behind,
        merged=merged,
        uncommitted=len(uncommitted_changes(at.root)),
        under_way=under_way(at.root),
        remote=well_formed(remote),
        unpushed=count_unpushed(at.root, remote, at.branch) if remote and at.branch else None,
    )


def is_merged(root: Path, tip: str, base: str) -> bool:
    """Whether the base has the commit, or all that it changes, as it does after a squash."""
    if is_ancestor(root, tip, base):
        return True
    if not changed_paths(root, base, tip):
        # The branch changes nothing. If its commits undo each other, they still hold work that the base never
        # had. If its tip is an update that followed a squash, both parents are merged, and so is the tip.
        parents = git_line(root, "rev-parse", f"{tip}^@").split()
        return len(parents) > 1 and all(is_merged(root, parent, base) for parent in parents)
    if is_ancestor(root, base, tip) or not (trial := try_merge(root, base, tip)):
        return False
    if not trial.conflicts:
        return trial.tree == tree_of(root, base)
    # The base may have changed the same lines again since the squash.
    candidates = git_line(root, "rev-list", "--reverse", f"{tip}..{base}", "--", trial.conflicts[0]).split()
    return any(
        (earlier := try_merge(root, commit, tip)) and earlier.tree == tree_of(root, commit)
        for commit in candidates[:_SQUASH_CANDIDATES]
    )


def changed_paths(root: Path, base: str, tip: str) -> list[str]:
    """The files that differ between `tip` and the point where it left the base."""
    fork = git_answer(root, "merge-base", base, tip)
    return git_entries(root, "diff-tree", "-r", "-z", "--name-only", fork, tip) if fork else []
