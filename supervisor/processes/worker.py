"""A worker process, whether this supervisor started it or found it.

The supervisor takes the run's lock and binds its socket, then hands both to the worker. So there is
no moment at which a starting worker looks dead, and nothing to poll for before attaching. While the
lock is held, the worker's pid is nobody else's.
"""

import contextlib
import os
import re
import signal
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import trio
from trio.lowlevel import FdStream

from etabli.protocol.private.disk import open_private
from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes import sweep
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.processes.on_demand import OnDemandProcess
from etabli.supervisor.processes.scan import is_running
from etabli.supervisor.setup.private_files import is_locked, try_lock

_FORK_SECONDS = 60
_EXIT_SECONDS = 1
_READ_BYTES = 64 * 1024


def sweep_command(run: str, registry: Path) -> tuple[str, ...]:
    return (*python_command(sweep.__name__), run, str(registry))


@contextlib.contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """Changes to the socket's folder, since a socket's path can be no longer than about 100 bytes."""
    before = os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
    try:
        os.chdir(folder)
        yield
    finally:
        os.fchdir(before)
        os.close(before)


class _Incoming(trio.abc.ReceiveStream):
    """Waits for data, then reads. An `FdStream` tries to read first, which costs each token a failed read."""

    def __init__(self, descriptor: int) -> None:
        self._stream = FdStream(descriptor)

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        await trio.lowlevel.wait_readable(self._stream)
        return os.read(self._stream.fileno(), max_bytes or _READ_BYTES)

    async def aclose(self) -> None:
        await self._stream.aclose()


class WorkerProcess:
    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        # The lock file is kept open, so that it shows whether the worker lives even if its folder is deleted.
        self._lock: int | None = None
        with contextlib.suppress(FileNotFoundError):  # It is removed once the worker is gone.
            self._lock = os.open(folder.lock, os.O_RDONLY)
        # From the worker's greeting. The pid in the lock file can be missing or damaged.
        self.reported_pid: int | None = None
        self._to_fork: tuple[OnDemandProcess, list[int], contextlib.ExitStack] | None = None

    @classmethod
    def prepare(cls, folder: RunFolder, fork_parent: OnDemandProcess) -> Self:
        with contextlib.ExitStack() as opened:
            lock = open_private(folder.lock)
            opened.callback(os.close, lock)
            try_lock(lock)
            os.write(lock, b"\n")  # Reserves disk space for the pid, so that a full disk fails now.
            log = open_private(folder.log, os.O_WRONLY | os.O_APPEND)
            opened.callback(os.close, log)
            listener = opened.enter_context(socket.socket(socket.AF_UNIX))
            with _inside(folder.path):
                listener.bind(folder.socket.name)
            folder.socket.chmod(0o600)
            listener.listen()
            worker = cls(folder)
            worker._to_fork = fork_parent, [lock, listener.fileno(), log], opened.pop_all()
            return worker

    async def start(self) -> None:
        """Does nothing for a worker that was found running."""
        if self._to_fork is None:
            return
        (fork_parent, descriptors, opened), self._to_fork = self._to_fork, None
        try:
            with opened, trio.fail_after(_FORK_SECONDS):
                async with fork_parent.exchange() as channel:
                    socket.send_fds(channel, [os.fsencode(self._folder.path)], descriptors)
                    await trio.lowlevel.wait_readable(channel)
                    if not channel.recv(1):
                        raise ConnectionResetError
        except (OSError, trio.TooSlowError) as error:
            raise Refusal("worker_not_started", "the service's log has the cause") from error

    async def run_to_its_end(self, seconds: float) -> None:
        """Runs a rehearsal's worker, which starts no CLI and needs no pipes."""
        try:
            await self.start()
            with trio.move_on_after(seconds):
                while self.is_alive():
                    await trio.sleep(0.002)
        finally:
            self.kill()
            self.close()

    def attach(self) -> trio.abc.Stream:
        """Hands the worker a fresh pair of pipes. This works even while the worker is frozen."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.setblocking(False)
            with _inside(self._folder.path):
                connection.connect(self._folder.socket.name)
            their_reading, writing = os.pipe()
            reading, their_writing = os.pipe()
            # The streams are made first, so that they close our descriptors if the hand-over fails.
            stream = trio.StapledStream(FdStream(writing), _Incoming(reading))
            try:
                socket.send_fds(connection, [b"\n"], [their_reading, their_writing])
            finally:
                os.close(their_reading)
                os.close(their_writing)
        return stream

    def is_alive(self) -> bool:
        return self._lock is not None and is_locked(self._lock)

    def pid(self) -> int | None:
        if self.reported_pid or self._lock is None:
            return self.reported_pid
        written = re.fullmatch(rb"(\d{1,9})\n", os.pread(self._lock, 32, 0))
        return int(written[1]) if written else None

    def ask_to_stop(self) -> None:
        self._signal(signal.SIGTERM)

    def kill(self) -> None:
        self._signal(signal.SIGKILL)

    async def clean_up(self, registry: Path, cli_pid: int | None, *, kill_all: bool) -> None:
        """Called once the worker is dead. After a clean exit, what the agent detached is left running."""
        pids: set[int] = set()
        if kill_all or cli_pid:
            end = sweep.kill_processes if kill_all else sweep.end_leftovers
            pids = await trio.to_thread.run_sync(end, self._folder, sweep.read_noted_processes(self._folder))
        sweep.remove_registry_files(registry, pids | ({cli_pid} if cli_pid else set()))
        # A process closes its files a moment before it is gone.
        with trio.move_on_after(_EXIT_SECONDS):
            while (pid := self.pid()) and is_running(pid):
                await trio.sleep(0.002)
        self.close()

    def close(self) -> None:
        if self._lock is not None:
            os.close(self._lock)

    def _signal(self, number: int) -> None:
        if self.is_alive() and (pid := self.pid()):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
