"""Folders and worktrees."""

from etabli.protocol.commands.base import (
    FolderCommand,
    HistoryCommand,
    Name,
    PathText,
    ProjectCommand,
    ServiceCommand,
)
from etabli.protocol.replies.listings import (
    Branches,
    FolderFacts,
    FoundFiles,
    PickedFolder,
    Repository,
    Resource,
    Subfolders,
)


class RecentProjects(HistoryCommand[list[str]], frozen=True):
    """Gives the paths of up to three projects."""


class DescribeFolder(HistoryCommand[FolderFacts], frozen=True):
    """Gives a folder's latest sessions, the model and mode of its settings, how many worktrees it has, and
    what needs [consent](#consent). Finding what needs consent searches the subfolders, and `powers: false`
    skips that. The settings and the consent are those of `agent`."""

    folder: PathText
    powers: bool = True
    agent: Name | None = None


class ListFolders(FolderCommand[Subfolders], frozen=True):
    """Lists a folder's subfolders. An empty `folder` means the one that holds the latest project."""


class PickFolder(ServiceCommand[PickedFolder], frozen=True):
    """Shows the system's folder dialog. The reply's `folder` is null if none was chosen."""

    folder: PathText


class CancelPick(ServiceCommand[None], frozen=True):
    """Closes that dialog."""


class FindFiles(ProjectCommand[FoundFiles], frozen=True):
    """Finds paths, the best match first. An empty query, or a folder with its slash, lists that folder.
    If the reply is `stale`, ask again."""

    query: PathText = ""


class ListResources(ProjectCommand[list[Resource]], frozen=True):
    """Lists memory files, skills, commands, agents, hooks and servers, as the files declare them."""


class ListBranches(FolderCommand[Branches], frozen=True):
    """Lists the repository's latest branches, for the choice of a base."""


class ListWorktrees(FolderCommand[Repository | None], frozen=True):
    """Lists the repository's worktrees. The reply is null outside a repository."""


class RemoveWorktree(FolderCommand[None], frozen=True):
    """Removes a worktree. `discard` must equal its `losses`, which shows that the person has seen them."""

    discard: tuple[PathText, ...] = ()
    cancellable = False
