"""Forks one worker for each run folder that the supervisor names on stdin, until stdin closes.
For the folder of a shell, it forks a host in the same way.

A driver and our own code are imported once here, and shared by every worker. The argument names the driver.
With no argument, it is Claude Code's, with its SDK. This process starts no thread and no event loop, which is
what makes forking it safe.
"""

import contextlib
import functools
import importlib
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from etabli.protocol.limits import PATH_CHARS
from etabli.protocol.private.disk import lossy
from etabli.protocol.private.importing import quick_imports
from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.private.shell_folder import ShellFolder, is_shell_folder

# Libraries import these modules, which a worker seldom or never uses.
DEFERRED = ("asyncio", "idna", "importlib.metadata")


@functools.cache
def _load_worker() -> Callable[[RunFolder, socket.socket], None]:
    # A garbage collection here would free memory that workers reuse, so they would stop sharing its pages.
    with quick_imports(*DEFERRED):
        if len(sys.argv) == 1:
            from etabli.workers.drivers.claude.light_import import import_deferred, import_sdk

            import_sdk()
            import_deferred()
            # A worker reads its own transcript to count its changes.
            importlib.import_module("etabli.workers.drivers.claude.history")
        from etabli.workers.drivers.catalogue import driver_class
        from etabli.workers.main import run_worker

        # Imports the driver that most of these workers will use, so that they share its memory too.
        driver_class(sys.argv[1] if len(sys.argv) > 1 else "claude-sdk")

    return run_worker


def _become_worker(folder: Path, listener: int, log: int) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        nothing = os.open(os.devnull, os.O_RDWR)
        for source, target in ((nothing, 0), (nothing, 1), (log, 2)):
            os.dup2(source, target)
        os.close(nothing)
        os.close(log)

        if is_shell_folder(folder):
            from etabli.workers.shell.host import run_host

            run_host(ShellFolder(folder), socket.socket(fileno=listener))
        else:
            _load_worker()(RunFolder(folder), socket.socket(fileno=listener))
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def main() -> None:
    # Each worker inherits this object, and puts its own log behind the descriptor.
    sys.stderr = lossy(sys.stderr.fileno())
    # macOS frameworks do not survive a fork, so there each worker does its own importing.
    if sys.platform == "linux":
        _load_worker()
        # Python's cache of attribute lookups refers to names in shared memory. A worker that evicted an entry
        # would change that name's reference count, and so get its own copy of the whole page.
        sys._clear_type_cache()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control = socket.socket(fileno=sys.stdin.fileno())
    while True:
        path, descriptors, _, _ = socket.recv_fds(control, 4 * PATH_CHARS, 3)
        if not path:
            return
        lock, listener, log = descriptors
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        pid = os.fork()
        # Parent and child both write the pid, since either can be killed first. If both fail, the supervisor
        # learns it from the worker's greeting.
        with contextlib.suppress(OSError):
            os.pwrite(lock, b"%d\n" % (pid or os.getpid()), 0)
        if pid == 0:
            control.detach()
            # The lock stays open, and so held, until this process ends.
            _become_worker(Path(os.fsdecode(path)), listener, log)
        for descriptor in descriptors:
            os.close(descriptor)
        control.sendall(b"\n")


if __name__ == "__main__":
    # The supervisor can die at any point of the exchange.
    try:
        main()
    except ConnectionError:
        sys.exit(0)
