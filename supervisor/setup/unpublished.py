"""Finds a supervisor whose address is not on disk, because the disk was full or the file is damaged."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import psutil

_SERVING_COMMANDS = {"serve", "demo"}


class Listener(NamedTuple):
    host: str
    port: int
    pid: int


def listener_holding(lock: Path) -> Listener | None:
    """Only a process of this user can have that file open, so it may be shown the secret."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if _SERVING_COMMANDS.isdisjoint(process.cmdline()) or process.uids().real != os.getuid():
                continue
            files = (Path(file.path) for file in process.open_files())
            if any(file.name == lock.name and file.samefile(lock) for file in files):
                # The demo's model listens too, on a socket that it opens later.
                for socket in sorted(process.net_connections("tcp"), key=lambda socket: socket.fd):
                    if socket.status == psutil.CONN_LISTEN and socket.laddr:
                        return Listener(socket.laddr.ip, socket.laddr.port, process.pid)
    return None
