"""A child process that starts when it is needed, and is ended once it has been unused for a while."""

import contextlib
import socket
import subprocess
from collections.abc import AsyncIterator, Callable

import trio

from etabli.supervisor.processes.environment import Environment, python_command

LINGER_SECONDS = 10
_EXIT_SECONDS = 0.2


class OnDemandProcess:
    def __init__(
        self,
        module: str,
        environment: Environment,
        linger: float = LINGER_SECONDS,
        arguments: tuple[str, ...] = (),
    ) -> None:
        self._linger = linger
        self._command = (*python_command(module), *arguments)
        self._environment = environment
        self._child: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._in_use = trio.Lock()
        self._used = trio.Event()

    @contextlib.asynccontextmanager
    async def exchange(self) -> AsyncIterator[socket.socket]:
        """Gives one caller at a time the non-blocking socket that is the child's stdin and stdout."""
        async with self._in_use:
            if self._child and self._child[0].poll() is not None:
                await self._end()
            self._child = self._child or self._start()
            try:
                yield self._child[1]
            except BaseException:
                await self._end()  # Otherwise its late answer would go to the next caller.
                raise
            finally:
                self._used.set()

    async def warm_up(self) -> None:
        """Starts the child ahead of its use."""
        with contextlib.suppress(OSError):
            async with self.exchange():
                pass

    async def keep(self, still_needed: Callable[[], object] = lambda: False) -> None:
        """Ends the child each time it has gone unused for `linger` seconds, and when this is cancelled."""
        try:
            while True:
                await self._used.wait()
                while self._used.is_set() or self._in_use.locked() or still_needed():
                    self._used = trio.Event()
                    await trio.sleep(self._linger)
                await self._end()
        finally:
            await self._end()

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                self._command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                cwd="/",
                env=self._environment.variables,
                # A Ctrl-C must reach only the supervisor, which decides what to end.
                start_new_session=True,
            )
        ours.setblocking(False)
        return process, ours

    async def _end(self) -> None:
        if self._child:
            (process, channel), self._child = self._child, None
            trio.lowlevel.notify_closing(channel)
            channel.close()
            if self._in_use.locked():
                # A child at work gets a moment to see its input close, and to end the programs that it runs.
                with trio.CancelScope(shield=True), contextlib.suppress(subprocess.TimeoutExpired):
                    await trio.to_thread.run_sync(process.wait, _EXIT_SECONDS)
            process.kill()
            process.wait()
