"""The processes of this service's runs, live or ended, and nobody else's.

One belongs to a run if its environment names both that run and this service, or if it descends from one
that does or from the run's worker.
"""

from __future__ import annotations

import itertools
import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

import psutil

from etabli.protocol.private.run_folder import OWNER_VARIABLE, RUN_VARIABLE
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import Process, ProcessTree
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.supervisor.processes.scan import is_same, scan, terminate_then_kill

_COMMAND_CHARS = 2000
_GRACE_SECONDS = 2

Role = Literal["worker", "cli", "guard", "tool"]


class ProcessListing:
    """Making one reads the whole process table, so it belongs in a thread."""

    def __init__(self, owner: str, runs: list[Run]) -> None:
        self._runs = {run.run: run for run in runs}
        self._children: dict[int, list[psutil.Process]] = defaultdict(list)
        workers = {run.worker_pid: run.run for run in runs}
        marked: list[tuple[psutil.Process, str]] = []
        for process, parent, _, variables in sorted(scan(), key=lambda each: each.process.pid):
            self._children[parent].append(process)
            id = workers.get(process.pid) or variables.get(RUN_VARIABLE)
            if id and variables.get(OWNER_VARIABLE) == owner:
                marked.append((process, id))
        descendants = {each.pid for process, _ in marked for each, depth in self._subtree(process) if depth}
        self._members: dict[str, list[tuple[psutil.Process, int, Role]]] = defaultdict(list)
        for process, id in marked:
            if process.pid not in descendants:
                self._members[id] += self._with_roles(process, self._runs.get(id))

    def trees(self) -> list[ProcessTree]:
        trees = []
        for id, members in self._members.items():
            run = self._runs.get(id)
            described = [process for member in members if (process := _describe(*member))]
            trees.append(ProcessTree(id, run.cwd if run else None, bool(run and not run.ending), described))
        return trees

    def end(self, pid: int, started_at: float) -> None:
        """Ends a tool and its descendants."""
        for process, _, role in itertools.chain(*self._members.values()):
            if role == "tool" and is_same(process, pid, started_at):
                terminate_then_kill([each for each, _ in self._subtree(process)], _GRACE_SECONDS)
                return
        raise Refusal("not_ours", pid)

    def _subtree(self, process: psutil.Process, depth: int = 0) -> Iterator[tuple[psutil.Process, int]]:
        yield process, depth
        for child in self._children.get(process.pid, ()):
            yield from self._subtree(child, depth + 1)

    def _with_roles(self, top: psutil.Process, run: Run | None) -> Iterator[tuple[psutil.Process, int, Role]]:
        for process, depth in self._subtree(top):
            role: Role = "tool"
            if run and top.pid == run.worker_pid and depth < 2:
                role = "worker" if depth == 0 else "cli" if process.pid == run.cli_pid else "guard"
            yield process, depth, role


def _describe(process: psutil.Process, depth: int, role: Role) -> Process | None:
    try:
        facts = process.as_dict(
            ["cmdline", "name", "create_time", "memory_info", "memory_full_info", "net_connections"]
        )
    except (psutil.Error, OSError):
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
