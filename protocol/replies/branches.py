"""Where a run's branch stands, the jobs that move it, and its pull request."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field

from etabli.protocol.consent import Power
from etabli.protocol.refusals import Problem, Refusal

Operation = Literal["merge", "rebase", "cherry-pick", "revert", "bisect"]


class Conflict(Struct, frozen=True):
    # From the repository's root.
    path: str
    # The base's name, or another run's id.
    other: str = field(name="with")


class Branch(Struct, frozen=True, kw_only=True):
    # None when HEAD is detached.
    name: str | None
    # None on the trunk itself, and when the base is gone.
    base: str | None
    # Only a local branch can be merged into.
    base_is_local: bool
    ahead: int
    behind: int
    # Whether the base holds all its commits, or a squash of them.
    merged: bool
    # How many files differ from the last commit.
    uncommitted: int
    under_way: Operation | None
    # Where a push would go, and how many commits it would take there. None before the first push.
    remote: str | None
    unpushed: int | None


class UncommittedFile(Struct, frozen=True):
    path: str
    status: Literal["added", "modified", "deleted", "renamed", "unmerged"]
    # `partly` means that the file has changed again since it was staged.
    staged: Literal["wholly", "partly"] | None = None
    # To commit a rename, give both its paths.
    renamed_from: str | None = None


class Done(Struct, frozen=True):
    summary: str
    # What was left as it is, and why.
    notes: tuple[str, ...] = ()
    # Of the pull request, or of the forge's page that opens one.
    address: str | None = None


JobState = Literal["waiting", "running", "done", "failed"]
JobKind = Literal["commit", "update_branch", "merge_branch", "push_branch", "open_pull_request", "finish"]


class Job(Struct, frozen=True, kw_only=True):
    job: str
    kind: JobKind
    # It is `waiting` while another job writes to the repository.
    state: JobState
    started_at: float
    done: Done | None = None
    problem: Problem | None = None

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed")


class JobProgress(Struct, frozen=True):
    job: Job
    output: str
    # The `offset` of the next read.
    offset: int


class Check(Struct, frozen=True):
    name: str
    state: Literal["pending", "passed", "failed", "skipped"]
    address: str | None = None
    # What `read_check_log` takes, if the forge keeps a log of this check.
    log: int | None = None


class ReviewComment(Struct, frozen=True):
    id: str
    author: str
    text: str
    path: str | None = None
    line: int | None = None


class PullRequest(Struct, frozen=True, kw_only=True):
    forge: Literal["github", "gitlab"]
    number: int
    title: str
    address: str
    state: Literal["open", "draft", "merged", "closed"]
    # The last commit that the forge has of the branch.
    head: str
    review: Literal["approved", "changes_requested"] | None = None
    checks: tuple[Check, ...] = ()
    comments: tuple[ReviewComment, ...] = ()


class FinishPlan(Struct, frozen=True, kw_only=True):
    # The worktree that goes. None if the run has none of its own.
    worktree: str | None = None
    # The other runs that use the worktree. If there are any, the worktree and its branch stay.
    shared_with: tuple[str, ...] = ()
    branch: str | None = None
    # The branch's last commit.
    tip: str | None = None
    deletes_branch: bool = False
    # What would be lost for good with the worktree and the run's refs, one line each.
    losses: tuple[str, ...] = ()
    # The worktree's ignored folders of dependencies and caches. They are no loss, since a tool makes them
    # again.
    rebuildable: tuple[str, ...] = ()
    teardown: str | None = None
    # Why .etabli.toml cannot be read. A finish must then go without its teardown.
    teardown_problem: Problem | None = None
    # The commands of .etabli.toml that the person must agree to before the teardown can run.
    not_agreed: tuple[Power, ...] = ()

    def check_losses(self, agreed: Iterable[str]) -> None:
        if not set(agreed).issuperset(self.losses):
            raise Refusal("worktree_has_work", self.worktree or "the run", self.losses)

    def check_teardown_is_known(self) -> None:
        if self.teardown_problem:
            raise Refusal.of(self.teardown_problem)


class KnownWorktree(Struct, frozen=True):
    path: str
    repository: str
    branch: str | None
    # The listed runs that live in it.
    runs: tuple[str, ...]
