"""What a project would run as soon as the CLI starts. Under the SDK, the CLI itself never asks."""

from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.replies.listings import SettingsSource
from etabli.protocol.text import well_formed
from etabli.workers.claude.automation import hooks_in, servers_in
from etabli.workers.claude.files import config_folder, global_state_file, member, read_object
from etabli.workers.claude.front_matter import FrontMatter
from etabli.workers.claude.repository import main_checkout, up_to_root
from etabli.workers.claude.settings import settings_files

_PROJECT_SOURCES: tuple[SettingsSource, ...] = ("local", "project")
_HELPER_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "otelHeadersHelper")
_AGENT_POWERS = ("permissionMode", "hooks", "mcpServers")


def needs_consent(folder: Path) -> list[str]:
    """One line for each hook, MCP server, helper or agent of a folder that Claude Code does not trust."""
    return [] if _is_trusted(folder) else [*_startup_commands(folder), *_agents_with_powers(folder)]


def _is_trusted(folder: Path) -> bool:
    """Trust is inherited from parents, but not across the root of a repository, and by worktrees."""
    projects = member(read_object(global_state_file()), "projects")
    places = (*up_to_root(folder), main_checkout(folder))
    return any(member(projects, str(place), "hasTrustDialogAccepted") is True for place in places)


def _agents_with_powers(folder: Path) -> Iterator[str]:
    """A subagent's own mode overrides the one on screen."""
    for place in up_to_root(folder):
        if (place / ".claude").resolve() == config_folder().resolve():
            continue
        for file in sorted(place.glob(".claude/agents/**/*.md")):
            head = FrontMatter(file)
            for key in _AGENT_POWERS:
                if (value := head.field(key)) not in ("", "default", "manual", "plan"):
                    yield f"Agent {well_formed(file.stem)}, {key}: {value}"


def _startup_commands(folder: Path) -> Iterator[str]:
    for file in (file for file, source in settings_files(folder).items() if source in _PROJECT_SOURCES):
        settings = read_object(file)
        if settings is None:
            # The CLI may read what we cannot.
            yield f"{file}: cannot be read, and may hold hooks"
            continue
        yield from (f"{event} hook: {command}" for event, command in hooks_in(settings))
        yield from (f"{key}: {settings[key]}" for key in _HELPER_SETTINGS if settings.get(key))
    # The CLI also loads the servers of every parent folder.
    for place in (folder, *folder.parents):
        servers = read_object(place / ".mcp.json")
        if servers is None:
            yield f"{place / '.mcp.json'}: cannot be read, and may hold servers"
        yield from (f"MCP server {name}: {command}" for name, command in servers_in(servers))
