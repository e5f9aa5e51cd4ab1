"""Finds a supervisor whose address is not on disk, because the disk was full or the file is damaged."""

import contextlib
import os
from pathlib import Path

import psutil

from etabli.supervisor.setup.address import Address

_SERVING_COMMANDS = {"serve", "demo"}


def address_of_holder(lock: Path) -> Address | None:
    """Only a process of this user can have the lock open, so it is safe to send it the secret."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if _SERVING_COMMANDS.isdisjoint(process.cmdline()) or process.uids().real != os.getuid():
                continue
            files = (Path(file.path) for file in process.open_files())
            if any(file.name == lock.name and file.samefile(lock) for file in files):
                # The demo's model listens too, on a socket that it opens later.
                for socket in sorted(process.net_connections("tcp"), key=lambda socket: socket.fd):
                    if socket.status == psutil.CONN_LISTEN and socket.laddr:
                        return Address(host=socket.laddr.ip, port=socket.laddr.port, pid=process.pid)
    return None
