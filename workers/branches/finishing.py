"""Takes a run's worktree, branch and refs away. Each step can be done again, so a kill loses nothing."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from etabli.protocol.commands import Finish
from etabli.protocol.private.run_folder import port_variable
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import Done, FinishPlan
from etabli.protocol.run import Run
from etabli.workers.branches.finish_plan import own_worktree, plan_finish
from etabli.workers.git.bases import commit_of
from etabli.workers.git.command import GitError
from etabli.workers.git.console import Console
from etabli.workers.git.marks import drop_marks
from etabli.workers.git.own_git import own_git
from etabli.workers.git.removal import delete_worktree
from etabli.workers.run.stored_run import stored_record
from etabli.workers.setup.consent import agreed_command
from etabli.workers.setup.project_file import shell_arguments


def finish(
    console: Console,
    run: Run,
    command: Finish,
    other_runs: Callable[[], Sequence[Run]],
    check_unused: Callable[[Path], None],
) -> Done:
    def agreed_plan() -> FinishPlan:
        plan = plan_finish(run, other_runs())
        plan.check_losses(command.discard)
        if plan.worktree:
            check_unused(Path(plan.worktree))
        return plan

    plan, own = agreed_plan(), own_worktree(run)
    if command.teardown:
        plan.check_teardown_is_known()
    if own and plan.teardown and command.teardown:
        _tear_down(console, run, own.path)
        # The teardown can take minutes, in which someone can write a file or open a run there.
        plan = agreed_plan()
    console.check_not_stopped()
    summary, notes = "Archived the run.", []
    if plan.shared_with:
        notes.append("The worktree and its branch are kept, since another run lives in it.")
    elif own:
        summary = (
            "Archived the run, and removed its worktree."
            if own.path.exists()
            else "The run is archived, and its worktree was already gone."
        )
        if left := delete_worktree(own.main, own.path):
            notes.append(f"Some files could not be deleted, and are left in {left}.")
        notes += _settle_branch(own.main, plan)
    with contextlib.suppress(GitError):  # The run may be in no repository.
        drop_marks(Path(run.repository), run.work)
    return Done(summary, tuple(notes))


def _tear_down(console: Console, run: Run, root: Path) -> None:
    if text := agreed_command(run, "teardown"):
        console.say(f"$ {text}")
        # The teardown gets the variables that the setup had, since they can name what it must remove.
        variables = stored_record(run.run).launch.variables | port_variable(run)
        if status := console.run(root, shell_arguments(text), variables).status:
            raise Refusal("teardown_failed", status)


def _settle_branch(main: Path, plan: FinishPlan) -> list[str]:
    if plan.branch is None:
        return []
    if plan.deletes_branch and plan.tip and plan.tip == commit_of(main, f"refs/heads/{plan.branch}"):
        # Git refuses if another checkout has the branch, which is then kept.
        with contextlib.suppress(Refusal):
            own_git(Console(), main, "branch", "-D", "--", plan.branch)
            return [f"Deleted the branch {plan.branch}, which was at {plan.tip[:12]}."]
    return [f"Kept the branch {plan.branch}."]
