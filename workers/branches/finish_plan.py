"""What finishing a run would remove, keep and lose.

The plan is made once for the person to see, and made again just before it is carried out.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import FinishPlan
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.branches.forges.requests import is_merged_on_forge
from etabli.workers.branches.staged_versions import staged_losses
from etabli.workers.branches.standing import is_merged
from etabli.workers.git.bases import commit_of, find_base, trunk_of
from etabli.workers.git.command import GitError
from etabli.workers.git.losses import find_losses, lines_of
from etabli.workers.git.worktrees import worktree_entries, worktrees_folder
from etabli.workers.setup.consent import lacking_consent
from etabli.workers.setup.project_file import declared_commands


class OwnWorktree(NamedTuple):
    """A worktree that was made for a run. Its folder may be gone already."""

    main: Path
    path: Path
    branch: str | None


def own_worktree(run: Run) -> OwnWorktree | None:
    """The run's worktree, if it lies where we or Claude Code put them. Any other is the person's own."""
    try:
        first, *others = worktree_entries(Path(run.repository))
    except GitError:
        return None
    main, cwd = first.path, Path(run.cwd)
    for place in (worktrees_folder(main).resolve(), (main / ".claude/worktrees").resolve()):
        if place in cwd.parents:
            path = place / cwd.relative_to(place).parts[0]
            entry = next((each for each in others if each.path.resolve() == path), None)
            if entry is None and path.exists():
                return None
            if entry and entry.lock is not None:
                raise Refusal("job_refused", f"{path} is locked; `git worktree unlock` frees it")
            return OwnWorktree(main, path, run.worktree or (entry.branch if entry else None))
    return None


def plan_finish(run: Run, others: Sequence[Run]) -> FinishPlan:
    staged = staged_losses(Path(run.repository), run.work)
    if (own := own_worktree(run)) is None:
        return FinishPlan(losses=lines_of(staged))
    branch = own.branch if own.branch and commit_of(own.main, f"refs/heads/{own.branch}") else None
    is_there = own.path.exists()
    if is_there and (sharing := _runs_working_in(own.path, run, others)):
        return FinishPlan(shared_with=sharing, branch=branch, losses=lines_of(staged))
    tip = commit_of(own.main, f"refs/heads/{branch}") if branch else None
    losses = staged + (find_losses(own.path) if is_there else [])
    try:
        commands, problem = declared_commands(own.path) if is_there else [], None
    except Refusal as refusal:
        commands, problem = [], refusal.problem
    teardown = next((each for each in commands if each.kind == "teardown"), None)
    lacking = lacking_consent(run, commands) if teardown else []
    return FinishPlan(
        worktree=well_formed(str(own.path)),
        branch=well_formed(branch),
        tip=tip,
        deletes_branch=bool(branch and tip and _can_delete_branch(own.main, branch, tip, run, others)),
        losses=lines_of(loss for loss in losses if not loss.is_rebuildable),
        rebuildable=tuple(well_formed(loss.name) for loss in losses if loss.is_rebuildable),
        teardown=teardown.value if teardown else None,
        teardown_problem=problem,
        not_agreed=tuple(lacking) if teardown in lacking else (),
    )


def _runs_working_in(path: Path, run: Run, others: Sequence[Run]) -> tuple[str, ...]:
    """The other listed runs that work there, or will when they wake."""
    return tuple(
        other.run
        for other in others
        if other.is_listed
        and other.work != run.work
        and any(
            Path(folder or "/").is_relative_to(path)
            for folder in (other.cwd, other.returns_to, *other.extra_folders)
        )
    )


def _can_delete_branch(main: Path, branch: str, tip: str, run: Run, others: Sequence[Run]) -> bool:
    trunk = trunk_of(main)
    bases = {other.base for other in others if other.is_listed and other.repository == run.repository}
    if branch in {trunk, run.base, *bases}:
        return False
    base = find_base(main, run.base or trunk or "")
    # A pull request is merged on the remote, so the local base may not have the branch yet.
    targets = [base.commit, commit_of(main, f"{base.name}@{{upstream}}")] if base else []
    is_in_base = any(is_merged(main, tip, target) for target in targets if target)
    return is_in_base or is_merged_on_forge(main, branch, tip)
