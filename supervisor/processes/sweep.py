"""Removes what a killed run leaves: its processes, and the CLI's registry files.

Tools run in process sessions of their own, so a signal to a group would miss them. They are found
by the run's id in their environment, or by descent from one that has it, and never by name.
As a script, this is what a worker's guard runs.
"""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from etabli.protocol.private.run_folder import RUN_VARIABLE

# A process in uninterruptible sleep can outlast any wait.
_PATIENCE_SECONDS = 3
_EXEC_SECONDS = 1
# An environment can be empty for good, or one exec can follow another.
_LOOKS_AT_EMPTY = 10
# A busy machine has new processes at every look.
_MOST_LISTINGS = 100


def is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def environment_of(process: psutil.Process) -> dict[str, str]:
    """In the middle of an exec, Linux shows no environment and no code, so that is waited out."""
    deadline = time.monotonic() + _EXEC_SECONDS
    looks_left = _LOOKS_AT_EMPTY
    while not (variables := process.environ()) and looks_left and time.monotonic() < deadline:
        memory = process.memory_info()
        if not memory.vms:  # A kernel thread, or a dying process.
            break
        if getattr(memory, "text", True):
            looks_left -= 1
        else:
            time.sleep(0.001)
    return variables


def _other_pids() -> Iterator[int]:
    """With those born meanwhile, since their parent can be gone before it is looked at."""
    seen = {os.getpid()}
    for _ in range(_MOST_LISTINGS):
        if not (unseen := set(psutil.pids()) - seen):
            return
        seen |= unseen
        # Newest first, which is where the CLI most likely is.
        yield from sorted(unseen, reverse=True)


def _freeze(run: str) -> list[psutil.Process]:
    """Stops each process of the run as it is found, so that none forks or reacts to another's death."""
    frozen: list[psutil.Process] = []
    unmarked_children: dict[int, list[psutil.Process]] = {}
    for pid in _other_pids():
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if _is_marked(process, run):
                process.suspend()
                frozen.append(process)
            else:
                unmarked_children.setdefault(process.ppid(), []).append(process)
    for parent in frozen:  # Grows as it is walked.
        for child in unmarked_children.pop(parent.pid, ()):
            frozen.append(child)
            with contextlib.suppress(psutil.Error):
                child.suspend()
    return frozen


def _is_marked(process: psutil.Process, run: str) -> bool:
    try:
        return environment_of(process).get(RUN_VARIABLE) == run
    except psutil.AccessDenied:
        return False


def kill_processes(run: str) -> set[int]:
    killed: set[int] = set()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and (frozen := _freeze(run)):
        for process in frozen:
            # psutil compares start times first, so a pid that was reused is spared.
            with contextlib.suppress(psutil.Error):
                process.kill()
                killed.add(process.pid)
        while time.monotonic() < deadline and any(map(is_running, killed)):
            time.sleep(0.005)
    return killed


def remove_registry_files(registry: Path, pids: set[int]) -> None:
    for pid in pids:
        if is_running(pid):
            continue
        entry = registry / f"{pid}.json"
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            messaging = Path(json.loads(entry.read_bytes())["messagingSocketPath"])
            if messaging.is_socket():
                messaging.unlink()
        for file in registry.glob(f"{pid}.*"):
            with contextlib.suppress(OSError):
                file.unlink()


if __name__ == "__main__":
    _, run_id, registry_folder = sys.argv
    remove_registry_files(Path(registry_folder), kill_processes(run_id))
