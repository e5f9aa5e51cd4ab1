"""The project helper's answers about a run's branch. None of them writes to a checkout."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.private.pipe import Call
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import (
    Branch,
    Conflict,
    FinishPlan,
    KnownWorktree,
    PullRequest,
    UncommittedFile,
)
from etabli.protocol.text import well_formed
from etabli.workers.branches.conflicts import find_conflicts
from etabli.workers.branches.disk import known_worktrees, measure
from etabli.workers.branches.finish_plan import plan_finish
from etabli.workers.branches.forges.requests import read_check_log, read_request
from etabli.workers.branches.messages import propose_message
from etabli.workers.branches.position import Position
from etabli.workers.branches.standing import describe_branch
from etabli.workers.branches.uncommitted import uncommitted_changes
from etabli.workers.git.checkout import Checkout
from etabli.workers.git.command import GitError


@contextlib.contextmanager
def _asking_git() -> Iterator[None]:
    try:
        yield
    except GitError as error:
        raise Refusal("no_changes", well_formed(str(error))) from error


def _position(call: Call) -> Position:
    return Position.of(Path(call.folder), call.runs[0].base)


def _is_in_repository(call: Call) -> bool:
    try:
        return Path(call.folder).is_dir() and not Checkout(Path(call.folder)).ignores_folder()
    except GitError:
        return False


class BranchQueries:
    @handles(commands.DescribeBranch)
    def describe_branch(self, _: commands.DescribeBranch, call: Call) -> Branch | None:
        with _asking_git():
            return describe_branch(_position(call)) if _is_in_repository(call) else None

    @handles(commands.ListConflicts)
    def list_conflicts(self, _: commands.ListConflicts, call: Call) -> list[Conflict]:
        run, *others = call.runs
        peers = (other for other in others if other.repository == run.repository)
        with _asking_git():
            return find_conflicts(_position(call), peers) if _is_in_repository(call) else []

    @handles(commands.ListUncommitted)
    def list_uncommitted(self, _: commands.ListUncommitted, call: Call) -> list[UncommittedFile]:
        with _asking_git():
            return [
                replace(file, path=well_formed(file.path), renamed_from=well_formed(file.renamed_from))
                for file in uncommitted_changes(Path(call.folder))
            ]

    @handles(commands.ProposeMessage)
    def propose_message(self, _: commands.ProposeMessage, call: Call) -> str:
        with _asking_git():
            return propose_message(_position(call), call.runs[0].title)

    @handles(commands.ReadPullRequest)
    def read_pull_request(self, _: commands.ReadPullRequest, call: Call) -> PullRequest | None:
        with _asking_git():
            return read_request(_position(call))

    @handles(commands.ReadCheckLog)
    def read_check_log(self, command: commands.ReadCheckLog, call: Call) -> str:
        with _asking_git():
            return read_check_log(_position(call), command.log)

    @handles(commands.PreviewFinish)
    def preview_finish(self, _: commands.PreviewFinish, call: Call) -> FinishPlan:
        with _asking_git():
            return plan_finish(call.runs[0], call.runs[1:])

    @handles(commands.ListKnownWorktrees)
    def list_known_worktrees(self, _: commands.ListKnownWorktrees, call: Call) -> list[KnownWorktree]:
        return list(known_worktrees(call.runs))

    @handles(commands.MeasureFolder)
    def measure_folder(self, _: commands.MeasureFolder, call: Call) -> int:
        return measure(Path(call.folder))
