"""What commands answer when they look at folders, files and stored sessions."""

from typing import Literal

from msgspec import Struct

from etabli.protocol.consent import Power
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.modes import Mode

SettingsSource = Literal["managed", "local", "project", "user", "environment"]


class StoredSession(Struct, frozen=True):
    session: str
    cwd: str
    title: str
    modified_at: float
    bytes: int
    # False for one begun through the SDK, which `claude --resume` takes by its id but does not list.
    listed_by_cli: bool = True
    agent: str = DEFAULT_AGENT


class Presets(Struct, frozen=True):
    """The mode and model that a run would open with, and which settings choose each. With no source, Claude
    Code decides."""

    mode: Mode = "default"
    mode_source: SettingsSource | None = None
    # The mode that the settings name, if it is one that is never accepted.
    refused_mode: str | None = None
    model: str | None = None
    model_source: SettingsSource | None = None


class FolderFacts(Struct, frozen=True):
    path: str
    sessions: list[StoredSession]
    presets: Presets
    # How many linked worktrees its repository has. None if it is in none.
    worktrees: int | None = None
    # What opening it would need consent for: in English, and field by field.
    needs_consent: tuple[str, ...] = ()
    powers: tuple[Power, ...] = ()
    # As a run's `repository`.
    repository: str = ""


class Subfolders(Struct, frozen=True):
    path: str
    parent: str | None
    names: list[str]
    # How many were left out.
    more: int


class PickedFolder(Struct, frozen=True):
    folder: str | None


class FoundFiles(Struct, frozen=True):
    """Paths in the working folder, the best match first. Those of folders end in a slash."""

    paths: list[str]
    more: bool
    # The folder is being listed again: ask once more in a moment.
    stale: bool = False


class SlashCommand(Struct, frozen=True):
    name: str
    description: str
    hint: str
    aliases: tuple[str, ...]


class Resource(Struct, frozen=True):
    kind: Literal["memory", "skill", "command", "agent", "hook", "server"]
    name: str
    detail: str
    # None for a resource that no file declares, and that only the running CLI reports.
    source: SettingsSource | None


class Branches(Struct, frozen=True):
    # None when HEAD is detached.
    current: str | None
    # Local branches, then remote ones such as origin/main, each the latest first.
    names: list[str]


class ProjectCommands(Struct, frozen=True):
    declared: list[Power]
    not_agreed: list[Power]


class Worktree(Struct, frozen=True):
    path: str
    # None when its HEAD is detached.
    branch: str | None
    # The commits of its branch that no other branch has. Removal keeps the branch, and so keeps them.
    unmerged: int
    # What removal would discard, one line each.
    losses: tuple[str, ...]


class Repository(Struct, frozen=True):
    root: str
    worktrees: list[Worktree]
