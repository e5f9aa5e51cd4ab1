"""Several runs from one prompt, and one agent's review of another's work."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from etabli.protocol import limits
from etabli.protocol.commands.base import Name, PathText, ProjectCommand, Prose, ServiceCommand
from etabli.protocol.commands.branches import Message
from etabli.protocol.commands.review import Tree
from etabli.protocol.commands.runs import Starting
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.modes import Effort
from etabli.protocol.replies.groups import Findings, Keeping, KeepPlan, UnifiedDiff
from etabli.protocol.run import Run

REVIEW_TEXT = (
    "Review the change below, which another agent made in this folder. Look for bugs, missed cases and "
    "needless code. Change no file. Answer with your findings, the most serious first, each with its file "
    "and line. If you find nothing, say so."
)
FINDINGS_TEXT = (
    "Another agent has reviewed your change, and its findings follow. Check each one. Mend those that are "
    "right, and tell me why you reject the others."
)


class Rival(Struct, frozen=True, omit_defaults=True):
    """What sets a run apart from the others of its group."""

    agent: Name = DEFAULT_AGENT
    model: Name | None = None
    effort: Effort | None = None


class StartGroup(Starting[list[Run]], frozen=True, kw_only=True):
    """As `start`, with one more run for each of the `rivals`. They [form a group](#groups), and each gets a
    new worktree from the same commit. Under the same `prompt`, a retry gives the same runs."""

    rivals: Annotated[tuple[Rival, ...], Meta(max_length=limits.GROUP_RUNS - 1)] = ()


class PreviewKeep(ServiceCommand[KeepPlan], frozen=True):
    """Tells what `keep` would commit and merge, and what finishing each other run of the group would lose."""

    run: Name
    cancellable = True


class Keep(ServiceCommand[Keeping], frozen=True):
    """Commits the run's files and merges them, unless `merge` is false, then finishes the rest of its group.
    With `save`, their files are first committed to their own branches. It answers at once, and under the same
    `keep` a retry repeats no step. It is refused if the run's files are no longer the tree `seen`, if
    `discard` lacks one of a run's losses, or if another run is at work and `interrupt` is not set."""

    run: Name
    keep: UUID | None = None
    seen: Tree | None = None
    merge: bool = True
    squash: bool = False
    message: Message = ""
    save: bool = True
    discard: dict[Name, tuple[PathText, ...]] = {}
    interrupt: bool = False
    teardown: bool = True


class ReadKeeping(ServiceCommand[Keeping | None], frozen=True):
    """Gives the latest `keep` of the run's group. Given the `version` last seen, it waits up to 20 s for
    news. Null if there has been none since the service started."""

    run: Name
    version: int | None = None
    cancellable = True


class ReadUnifiedDiff(ProjectCommand[UnifiedDiff], frozen=True):
    """Gives the run's changes as one text, in the form that a reviewer gets."""


class StartReview(ServiceCommand[Run], frozen=True):
    """Starts a run in this run's folder, in Ask mode, and sends it `text` with this run's task and diff.
    Under the same `prompt`, a retry gives the same run."""

    run: Name
    agent: Name = DEFAULT_AGENT
    model: Name | None = None
    effort: Effort | None = None
    text: Prose = REVIEW_TEXT
    title: Name = ""
    prompt: UUID | None = None
    trust: bool = False
    agreed: tuple[Name, ...] | None = None


class ReadFindings(ServiceCommand[Findings], frozen=True):
    """Gives what a reviewer said in its last turn. It is refused while the reviewer is at work."""

    run: Name
    cancellable = True


class SendFindings(ServiceCommand[Run], frozen=True):
    """Sends `text` and then a reviewer's findings to the run that it reviewed, and gives that run. The same
    findings are never sent twice. Given `seen`, it is refused unless that is still the findings' `id`."""

    run: Name
    text: Prose = FINDINGS_TEXT
    seen: Name | None = None
