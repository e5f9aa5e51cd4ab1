"""Looks at this machine's processes, and signals them. All of it blocks, so it belongs in a thread."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

# A process in uninterruptible sleep can outlast any wait.
PATIENCE_SECONDS = 3
_EXEC_SECONDS = 1
# The wait for an exec is bounded: an environment can really be empty, or execs can go on.
_LOOKS_AT_EMPTY = 10
# A scan repeats to catch new processes, but a busy machine has some at every look.
_MOST_LISTINGS = 100
# A start time is worked out from the time of boot, which an adjusted clock moves a little.
_START_SLACK_SECONDS = 1


class SeenProcess(NamedTuple):
    process: psutil.Process
    parent: int
    session: int
    # Empty where the system hides them.
    variables: dict[str, str]


def is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def is_same(process: psutil.Process, pid: int, started_at: float) -> bool:
    return process.pid == pid and abs(process.create_time() - started_at) <= _START_SLACK_SECONDS


def ignores_hang_ups(process: psutil.Process) -> bool:
    """Always False except on Linux: other systems do not show which signals a process ignores."""
    with contextlib.suppress(OSError):
        if found := re.search(
            rb"^SigIgn:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_bytes(), re.MULTILINE
        ):
            return bool(int(found[1], 16) >> (signal.SIGHUP - 1) & 1)
    return False


def environment_of(process: psutil.Process) -> dict[str, str]:
    """Waits out an exec, in the middle of which Linux shows no environment and no code."""
    deadline = time.monotonic() + _EXEC_SECONDS
    looks_left = _LOOKS_AT_EMPTY if psutil.LINUX else 0
    while not (variables := process.environ()) and looks_left and time.monotonic() < deadline:
        memory = process.memory_info()
        if not memory.vms:  # It is dying.
            break
        if getattr(memory, "text", True):
            looks_left -= 1
        else:
            time.sleep(0.001)
    return variables


def scan() -> Iterator[SeenProcess]:
    """Yields every other process, and those born during the scan: a parent can fork and exit meanwhile."""
    listed = {os.getpid()}
    for _ in range(_MOST_LISTINGS):
        if not (new := set(psutil.pids()) - listed):
            return
        listed |= new
        # Newest first, which is where a run's agent most likely is.
        for pid in sorted(new, reverse=True):
            with contextlib.suppress(psutil.Error, OSError):
                # A kernel thread is in session 0. No process of a run is: each worker starts a session.
                if not os.getsid(pid):
                    continue
                process, variables = psutil.Process(pid), {}
                with contextlib.suppress(psutil.AccessDenied):
                    variables = environment_of(process)
                if process.status() != psutil.STATUS_ZOMBIE:
                    yield SeenProcess(process, process.ppid(), os.getsid(pid), variables)


def with_descendants(found: list[SeenProcess], everyone: list[SeenProcess]) -> list[SeenProcess]:
    family = {each.process.pid: each for each in found}
    while children := [each for each in everyone if each.parent in family and each.process.pid not in family]:
        family |= {each.process.pid: each for each in children}
    return list(family.values())


class SharedScan:
    """Lets the threads that ask at the same time share one scan, as when many runs stop together."""

    def __init__(self) -> None:
        self._scanning = threading.Lock()
        self._next: list[SeenProcess] = []

    def take(self) -> list[SeenProcess]:
        """The scan always begins after this call: one that is under way may have missed a process."""
        found = self._next
        with self._scanning:
            if found is self._next:
                self._next = []
                found += scan()
        return found


shared_scan = SharedScan().take


def send_signal(number: int, processes: Iterable[psutil.Process]) -> set[int]:
    """Returns the pids that it reached. psutil compares start times first, so a reused pid is spared."""
    reached = set()
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.send_signal(number)
            reached.add(process.pid)
    return reached


def await_end(pids: set[int], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and any(map(is_running, pids)):
        time.sleep(0.005)


def terminate_then_kill(processes: list[psutil.Process], grace_seconds: float) -> set[int]:
    reached = send_signal(signal.SIGTERM, processes)
    await_end(reached, grace_seconds)
    reached |= send_signal(signal.SIGKILL, processes)
    await_end(reached, PATIENCE_SECONDS)
    return reached
