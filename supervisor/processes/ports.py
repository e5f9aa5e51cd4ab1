"""The TCP ports on which a run's processes and its shells listen."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection
from typing import NamedTuple

import psutil

from etabli.protocol.private.run_folder import OWNER_VARIABLE, RUN_VARIABLE
from etabli.protocol.private.shell_folder import SHELL_VARIABLE
from etabli.protocol.run import Run
from etabli.protocol.text import as_typed
from etabli.supervisor.processes import scan

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Server(NamedTuple):
    # Where to connect. Another process can have the same port on another address.
    host: str
    port: int
    command: str
    process: psutil.Process
    descriptor: int
    # Linux's name for the socket.
    socket: str | None

    def is_still_there(self) -> bool:
        """Called for every request, so on Linux it checks one descriptor, not the slow table of sockets."""
        if psutil.LINUX:
            return self.socket is not None and _socket_of(self.process, self.descriptor) == self.socket
        return self.process.is_running() and self in _servers_in(self.process)


def servers_of(runs: Collection[Run], owner: str) -> list[Server]:
    """`runs` are those of one work, and `owner` is the state folder. It blocks, so it belongs in a thread."""
    ids, works = {run.run for run in runs}, {run.work for run in runs}
    everyone = scan.shared_scan()
    marked = [
        each
        for each in everyone
        if each.variables.get(OWNER_VARIABLE) == owner
        and (each.variables.get(RUN_VARIABLE) in ids or each.variables.get(SHELL_VARIABLE) in works)
    ]
    # What the agent itself listens on, such as its sandbox's proxy, is not the project's.
    agents = {run.cli_pid for run in runs}
    family = (each.process for each in scan.with_descendants(marked, everyone))
    servers = [server for process in family if process.pid not in agents for server in _servers_in(process)]
    return sorted({server.port: server for server in servers}.values(), key=lambda server: server.port)


def _servers_in(process: psutil.Process) -> list[Server]:
    try:
        listening = [each for each in process.net_connections("tcp") if each.status == psutil.CONN_LISTEN]
        command = as_typed(process.cmdline()) if listening else ""
    except (psutil.Error, OSError):
        return []
    return [
        Server(
            _EVERY_ADDRESS.get(each.laddr.ip, each.laddr.ip),
            each.laddr.port,
            command,
            process,
            each.fd,
            _socket_of(process, each.fd),
        )
        for each in listening
        if each.laddr
    ]


def _socket_of(process: psutil.Process, descriptor: int) -> str | None:
    with contextlib.suppress(OSError):
        return os.readlink(f"/proc/{process.pid}/fd/{descriptor}")  # noqa: PTH115
    return None
