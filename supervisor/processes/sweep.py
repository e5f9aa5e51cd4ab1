"""Removes what a run leaves behind: its processes, and its agent's registry files.

Tools run in process sessions of their own, so a signal to a group would miss them. A process is the run's if
its environment names the run and no other service, if the worker noted it, or if it is related to such a
process. Its name never counts. A worker's guard runs this module as a script, and so do the guards of the
first release.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import psutil

from etabli.protocol.private.disk import Slate, state_folder
from etabli.protocol.private.run_folder import (
    AGENT_VARIABLE,
    OWNER_VARIABLE,
    RUN_VARIABLE,
    NotedProcess,
    NotedProcesses,
    RunFolder,
    runs_folder,
)
from etabli.supervisor.processes import scan
from etabli.supervisor.processes.scan import SeenProcess, is_running
from etabli.workers.drivers.claude import footprint

# Between SIGTERM and SIGKILL, for what a clean exit left.
_GRACE_SECONDS = 0.5


def read_noted_processes(folder: RunFolder) -> list[NotedProcess]:
    try:
        return msgspec.json.decode(Slate(folder.noted_processes).read() or b"", type=NotedProcesses).processes
    except ValueError:
        return []


def is_foreign(seen: SeenProcess, folder: RunFolder) -> bool:
    """Whether the process is of a service with another state folder than the one that `folder` is in.

    Two services can have runs of one id: a message can be sent to both, and a state folder can be copied.
    """
    owner = seen.variables.get(OWNER_VARIABLE)
    return owner is not None and os.path.realpath(owner) != os.path.realpath(folder.path.parents[1])


def _belongs(seen: SeenProcess, folder: RunFolder, noted: Sequence[NotedProcess]) -> bool:
    if seen.variables.get(RUN_VARIABLE) == folder.run:
        return not is_foreign(seen, folder)
    return any(scan.is_same(seen.process, each.pid, each.started_at) for each in noted)


def _with_related(found: list[SeenProcess], everyone: list[SeenProcess]) -> list[SeenProcess]:
    """Adds their descendants, and the processes that share a process session and show no environment."""
    others = {each.process.pid: each for each in everyone if each not in found}
    while True:
        pids = {each.process.pid for each in found}
        # A session whose leader is somebody else's, such as a person's shell, proves nothing.
        sessions = {each.session for each in found} - others.keys() - {os.getsid(0)}
        related = [
            each
            for each in others.values()
            if each.parent in pids or (each.session in sessions and not each.variables)
        ]
        if not related:
            return found
        found = [*found, *(others.pop(each.process.pid) for each in related)]


def _freeze(folder: RunFolder, noted: Sequence[NotedProcess]) -> list[psutil.Process]:
    """Stops each process of the run as it is found, so that none forks or reacts to another's death."""
    everyone, ours = [], []
    for seen in scan.scan():
        everyone.append(seen)
        if _belongs(seen, folder, noted):
            ours.append(seen)
            scan.send_signal(signal.SIGSTOP, [seen.process])
    frozen = [seen.process for seen in _with_related(ours, everyone)]
    scan.send_signal(signal.SIGSTOP, frozen)
    return frozen


def _leftovers(folder: RunFolder, noted: Sequence[NotedProcess]) -> list[psutil.Process]:
    everyone = scan.shared_scan()
    beside_cli = [each for each in noted if each.is_beside_cli]
    ours = [each for each in everyone if _belongs(each, folder, beside_cli)]
    # A detached program can change its own variables, or start another agent with its own servers.
    detached = {each.session for each in ours if footprint.was_started_by_a_tool(each.variables)}
    detached |= _detached_by_another_agent(ours, beside_cli, everyone)
    kept = [each for each in ours if each.session in detached or _was_opened_by_a_person(each.variables)]
    spared = _with_related(kept, everyone)
    return [each.process for each in _with_related([each for each in ours if each not in spared], everyone)]


def _detached_by_another_agent(
    ours: list[SeenProcess], beside_cli: Sequence[NotedProcess], everyone: list[SeenProcess]
) -> set[int]:
    """The process sessions that the tools of an agent other than Claude Code have detached on purpose.

    Such an agent gives its tools and its MCP servers the same variables. So a session counts as detached if
    the command that led it has returned, or if it ignores hang-ups, as under `nohup`.
    """
    living, beside = {each.process.pid for each in everyone}, {each.pid for each in beside_cli}
    marked = [each for each in ours if AGENT_VARIABLE in each.variables]
    detached = {
        each.session for each in marked if each.session not in living or scan.ignores_hang_ups(each.process)
    }
    return detached - {each.session for each in marked if each.process.pid in beside}


def _was_opened_by_a_person(variables: dict[str, str]) -> bool:
    is_agents = AGENT_VARIABLE in variables or footprint.was_started_by_the_agent(variables)
    return RUN_VARIABLE in variables and not is_agents


def _kill(find: Callable[[], list[psutil.Process]]) -> set[int]:
    killed: set[int] = set()
    deadline = time.monotonic() + scan.PATIENCE_SECONDS
    while time.monotonic() < deadline and (reached := scan.send_signal(signal.SIGKILL, find())):
        killed |= reached
        scan.await_end(killed, deadline - time.monotonic())
    return killed


def kill_processes(folder: RunFolder, noted: Sequence[NotedProcess] = ()) -> set[int]:
    return _kill(lambda: _freeze(folder, noted))


def end_leftovers(folder: RunFolder, noted: Sequence[NotedProcess] = ()) -> set[int]:
    """After a clean exit, ends what MCP servers and hooks left. What tools and people started is spared."""
    if not (leftovers := _leftovers(folder, noted)):
        return set()
    # They can start others as they end, so the search is made again.
    return scan.terminate_then_kill(leftovers, _GRACE_SECONDS) | _kill(lambda: _leftovers(folder, noted))


def remove_registry_files(registry: Path, pids: set[int]) -> None:
    for pid in pids:
        if not is_running(pid):
            footprint.remove_registry_files(registry, pid)


if __name__ == "__main__":
    _, run_id, registry_folder, *is_clean = sys.argv
    run_folder = RunFolder(runs_folder(state_folder()) / run_id)
    ended = (end_leftovers if is_clean else kill_processes)(run_folder, read_noted_processes(run_folder))
    remove_registry_files(Path(registry_folder), ended)
