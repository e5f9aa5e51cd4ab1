"""Commits, merges and pull requests."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta

from etabli.protocol import limits
from etabli.protocol.commands.base import (
    Count,
    FolderCommand,
    Name,
    PathText,
    ProjectCommand,
    Reply,
    ServiceCommand,
)
from etabli.protocol.replies.branches import (
    Branch,
    Conflict,
    FinishPlan,
    Job,
    JobProgress,
    JobState,
    KnownWorktree,
    PullRequest,
    UncommittedFile,
)

Message = Annotated[str, Meta(max_length=limits.COMMIT_MESSAGE_CHARS)]


class BranchQuery(ProjectCommand[Reply], frozen=True):
    """A question about the run's branch. The project helper is also given the run and, if it needs them, the
    other listed runs."""


class DescribeBranch(BranchQuery[Branch | None], frozen=True):
    """Tells where the run's branch stands against its base and its remote. Null outside a repository."""


class ListConflicts(BranchQuery[list[Conflict]], frozen=True):
    """Lists the files whose merge would conflict with the base, or with another listed run's unmerged work.
    Uncommitted work counts."""


class ListUncommitted(BranchQuery[list[UncommittedFile]], frozen=True):
    """Lists the files that `commit` could take, and tells which are staged."""


class ProposeMessage(BranchQuery[str], frozen=True):
    """Gives the message that a squash or a pull request gets by default, made from the branch's commits."""


class JobCommand(ServiceCommand[Reply], frozen=True, kw_only=True):
    """Starts a job, and answers at once. A retry with the same `job` id gives the job that was started."""

    run: Name
    job: UUID | None = None


class Commit(JobCommand[Job], frozen=True):
    """Starts a [job](#jobs) that commits `paths`, which are from the repository's root, or else every file
    that is not staged. With `staged`, it also takes staged files, as they are now."""

    message: Message
    paths: tuple[PathText, ...] = ()
    staged: bool = False


class UpdateBranch(JobCommand[Job], frozen=True):
    """Starts a job that merges the base into the run's branch."""


class MergeBranch(JobCommand[Job], frozen=True):
    """Starts a job that merges or squashes the run's commits into the base."""

    squash: bool = False
    message: Message = ""


class PushBranch(JobCommand[Job], frozen=True):
    """Starts a job that pushes the run's branch, never by force."""


class OpenPullRequest(JobCommand[Job], frozen=True):
    """Starts a job that pushes, then opens a pull request unless one is open. The first line of `message` is
    its title. With neither `gh` nor `glab`, the job's `address` is the forge's page that opens one."""

    message: Message = ""
    draft: bool = False


class PreviewFinish(BranchQuery[FinishPlan], frozen=True):
    """Tells what `finish` would remove, keep and lose."""


class Finish(JobCommand[Job], frozen=True):
    """Stops the run and its shells, then starts a job that runs `teardown`, removes the worktree, deletes the
    branch if it is merged, and archives the run. It is refused if `discard` lacks one of the `losses`, or
    if the agent is at work and `interrupt` is not set."""

    discard: tuple[PathText, ...] = ()
    interrupt: bool = False
    teardown: bool = True


class ReadJob(ServiceCommand[JobProgress | None], frozen=True):
    """Gives a job, by default the run's latest, with its output from `offset`. Given the `state` last seen,
    it waits up to 20 s for more output or another state."""

    run: Name
    job: Name | None = None
    offset: Count = 0
    state: JobState | None = None
    cancellable = True


class StopJob(ServiceCommand[None], frozen=True):
    """Asks the run's job to stop. A step that would leave a checkout half written is finished first."""

    run: Name


class ReadPullRequest(BranchQuery[PullRequest | None], frozen=True):
    """Asks the forge for the branch's pull request, with its checks and comments."""


class ReadCheckLog(BranchQuery[str], frozen=True):
    """Gives the end of the output of the check that has this `log`."""

    log: Count


class ListKnownWorktrees(ServiceCommand[list[KnownWorktree]], frozen=True):
    """Lists the worktrees of every repository in which a run has worked."""

    cancellable = True


class MeasureFolder(FolderCommand[int], frozen=True):
    """Gives the bytes of disk that a folder takes."""
