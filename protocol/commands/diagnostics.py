"""Processes, settings and diagnosis."""

from etabli.protocol.commands.base import HistoryCommand, ServiceCommand
from etabli.protocol.replies.diagnostics import Finding, ProcessTree, Registered, ServiceSettings


class ListRegistry(HistoryCommand[list[Registered]], frozen=True):
    """Lists the entries of Claude Code's registry, those of our runs included. `ghost` marks the dead."""


class RemoveGhost(HistoryCommand[None], frozen=True):
    """Removes a dead process's entry from that registry."""

    pid: int
    cancellable = False


class ListProcesses(ServiceCommand[list[ProcessTree]], frozen=True):
    """Gives a tree of processes for each run that has any."""


class EndProcess(ServiceCommand[None], frozen=True):
    """Ends a process that a tool started, and answers once it is gone."""

    pid: int
    started_at: float


class ReadSettings(ServiceCommand[ServiceSettings], frozen=True):
    """Gives the service's settings."""


class WriteSettings(ServiceCommand[ServiceSettings], frozen=True):
    """Changes the settings that are given, both in the running service and in config.toml."""

    max_sessions: int | None = None
    idle_timeout: float | None = None
    request_timeout: float | None = None
    continue_after_limit: bool | None = None


class Diagnose(ServiceCommand[list[Finding]], frozen=True):
    """Gives the findings of `etabli doctor`."""


class HasCredentials(ServiceCommand[bool], frozen=True):
    """False if Claude Code has no credentials. They are not tried against the API."""
