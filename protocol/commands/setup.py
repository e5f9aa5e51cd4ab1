"""A worktree's setup, and its repository's commands."""

from typing import Literal

from etabli.protocol.commands.base import (
    SLICE_LENGTH,
    FolderCommand,
    Name,
    ProjectCommand,
    ServiceCommand,
    SliceLength,
    SliceOffset,
    WorkerCommand,
)
from etabli.protocol.consent import Power
from etabli.protocol.replies.listings import ProjectCommands
from etabli.protocol.thread import Slice


class ReadSetup(ProjectCommand[Slice], frozen=True):
    """Gives a slice of the output of the [setup](../worktrees.md#set-up-each-new-worktree)'s last attempt."""

    offset: SliceOffset = 0
    length: SliceLength = SLICE_LENGTH


class ResolveSetup(WorkerCommand[None], frozen=True):
    """Runs the setup again, lets the messages go without it, or asks the agent to mend it and then runs it
    again. `interrupt` cuts a setup that is running."""

    choice: Literal["retry", "skip", "mend"] = "retry"
    wakes = True


class ListProjectCommands(ProjectCommand[ProjectCommands], frozen=True):
    """Lists the commands of the run's `.etabli.toml`, and says which still need [consent](#consent)."""


class ListWorktreePowers(FolderCommand[list[Power]], frozen=True):
    """Lists what would need [consent](#consent) in a new worktree, as far as the folder shows it. It is
    refused if none could be made from `base`."""

    base: Name | None = None
    agent: Name | None = None


class AgreeToCommands(ServiceCommand[None], frozen=True):
    """Agrees, for the run's whole repository, to the commands of `.etabli.toml` that have these ids."""

    run: Name
    agreed: tuple[Name, ...] = ()
