"""Keeping one run of a group, and what a reviewer gets and gives."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.refusals import Problem
from etabli.protocol.replies.branches import Branch, Done, FinishPlan


class Parting(Struct, frozen=True, kw_only=True):
    """What becomes of a run that is not kept."""

    run: str
    # It is at work, or waits for an answer.
    is_at_work: bool
    # How many of its files `save` would commit.
    uncommitted: int = 0
    # Those of the plan's losses that no commit can save, such as ignored files.
    unsaveable: tuple[str, ...] = ()
    plan: FinishPlan


class KeepPlan(Struct, frozen=True, kw_only=True):
    branch: Branch
    # The default message of its commit, and of a squash.
    message: str
    # The group's reviewers, then its other runs.
    others: list[Parting]


StepKind = Literal["commit", "merge_branch", "finish"]


class KeepStep(Struct, frozen=True, kw_only=True):
    run: str
    kind: StepKind
    # A step is `skipped` if one that it depends on has failed.
    state: Literal["due", "running", "done", "failed", "skipped"] = "due"
    # For `read_job`, once it has started.
    job: str | None = None
    done: Done | None = None
    problem: Problem | None = None


class Keeping(Struct, frozen=True, kw_only=True):
    keep: str
    # The run that is kept.
    run: str
    steps: tuple[KeepStep, ...]
    # Rises at each change.
    version: int = 0
    is_over: bool = False


class UnifiedDiff(Struct, frozen=True, kw_only=True):
    text: str
    files: int
    # The files for which there was no room, from the repository's root, and how many more are not named.
    left_out: tuple[str, ...] = ()
    more: int = 0


class Findings(Struct, frozen=True, kw_only=True):
    # Changes when the text does. `send_findings` takes it as `seen`.
    id: str
    text: str
    # The run that was reviewed, or the one that has taken its place.
    reviewed: str
