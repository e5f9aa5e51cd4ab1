"""The processes of this service's runs, live or ended, and nobody else's.

One belongs to a run if its environment names both that run and this service, or if it descends from one
that does or from the run's worker.
"""

import contextlib
import os
import shlex
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import psutil

from etabli.protocol.private.run_folder import OWNER_VARIABLE, RUN_VARIABLE
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machine import Process, ProcessTree
from etabli.protocol.state import Run
from etabli.protocol.text import well_formed
from etabli.supervisor.processes.sweep import environment_of, is_running

_COMMAND_CHARS = 2000
_GRACE_SECONDS = 2
# A start time is worked out from the time of boot, which an adjusted clock moves a little.
_START_SLACK_SECONDS = 1

Role = Literal["worker", "cli", "guard", "tool"]


class ProcessListing:
    """Taking one reads the whole process table, so it belongs in a thread."""

    def __init__(self, owner: str, runs: list[Run]) -> None:
        self._runs = {run.run: run for run in runs}
        self._children: dict[int, list[psutil.Process]] = defaultdict(list)
        workers = {run.worker_pid: run.run for run in runs}
        marked: list[tuple[psutil.Process, str]] = []
        # This process can itself have been started from a run.
        for pid in sorted(set(psutil.pids()) - {os.getpid()}):
            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if is_running(pid):
                    self._children[process.ppid()].append(process)
                    variables = environment_of(process)
                    run = workers.get(pid) or variables.get(RUN_VARIABLE)
                    if run and variables.get(OWNER_VARIABLE) == owner:
                        marked.append((process, run))
        descendants = {each.pid for process, _ in marked for each, depth in self._family(process) if depth}
        self._roots: dict[str, list[psutil.Process]] = defaultdict(list)
        for process, run in marked:
            if process.pid not in descendants:
                self._roots[run].append(process)

    def trees(self) -> list[ProcessTree]:
        trees = []
        for id, roots in self._roots.items():
            run = self._runs.get(id)
            described = (_describe(*member) for root in roots for member in self._members(root, run))
            trees.append(
                ProcessTree(
                    id, run.cwd if run else None, bool(run and not run.ending), list(filter(None, described))
                )
            )
        return trees

    def end(self, pid: int, started_at: float) -> None:
        """A tool and its descendants: SIGTERM, then SIGKILL for those that stay."""
        members = (
            member
            for id, roots in self._roots.items()
            for root in roots
            for member in self._members(root, self._runs.get(id))
        )
        target = next(
            (process for process, _, role in members if process.pid == pid and role == "tool"), None
        )
        if target is None or abs(target.create_time() - started_at) > _START_SLACK_SECONDS:
            raise Refusal("not_ours", pid)
        family = [process for process, _ in self._family(target)]
        # Each of these compares start times first, so a pid that was reused is spared.
        for send in (psutil.Process.terminate, psutil.Process.kill):
            for process in family:
                with contextlib.suppress(psutil.Error):
                    send(process)
            deadline = time.monotonic() + _GRACE_SECONDS
            while time.monotonic() < deadline and any(is_running(process.pid) for process in family):
                time.sleep(0.02)

    def _family(self, process: psutil.Process, depth: int = 0) -> Iterator[tuple[psutil.Process, int]]:
        yield process, depth
        for child in self._children.get(process.pid, ()):
            yield from self._family(child, depth + 1)

    def _members(self, root: psutil.Process, run: Run | None) -> Iterator[tuple[psutil.Process, int, Role]]:
        for process, depth in self._family(root):
            role: Role = "tool"
            if run and root.pid == run.worker_pid and depth < 2:
                role = "worker" if depth == 0 else "cli" if process.pid == run.cli_pid else "guard"
            yield process, depth, role


def _describe(process: psutil.Process, depth: int, role: Role) -> Process | None:
    facts = None
    with contextlib.suppress(psutil.Error, OSError):
        facts = process.as_dict(
            ["cmdline", "name", "create_time", "memory_info", "memory_full_info", "net_connections"]
        )
    if facts is None:
        return None
    command = shlex.join(facts["cmdline"] or ()) or facts["name"] or ""
    # PSS shares out what forked processes have in common. Without root, macOS gives only the RSS.
    full, plain = facts["memory_full_info"], facts["memory_info"]
    memory = getattr(full, "pss", 0) or getattr(full, "uss", 0) or getattr(plain, "rss", 0)
    ports = {each.laddr.port for each in facts["net_connections"] or () if each.status == psutil.CONN_LISTEN}
    return Process(
        process.pid,
        facts["create_time"],
        role,
        depth,
        well_formed(command[:_COMMAND_CHARS]),
        memory,
        tuple(sorted(ports)),
    )
