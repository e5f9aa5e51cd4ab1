"""A child that starts on demand, serves one exchange at a time, and is let go when unused."""

import contextlib
import socket
import subprocess
from collections.abc import AsyncIterator, Callable

import trio

from etabli.supervisor.processes.environment import Environment, python_command

_LINGER_SECONDS = 10
_EXIT_SECONDS = 0.2


class Helper:
    def __init__(self, module: str, environment: Environment, linger: float = _LINGER_SECONDS) -> None:
        self._linger = linger
        self._module = module
        self._environment = environment
        self._child: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._turn = trio.Lock()
        self._used = trio.Event()

    @contextlib.asynccontextmanager
    async def exchange(self) -> AsyncIterator[socket.socket]:
        """A non-blocking socket that is the child's stdin and stdout."""
        async with self._turn:
            if self._child and self._child[0].poll() is not None:
                self._let_go()
            self._child = self._child or self._start()
            try:
                yield self._child[1]
            except BaseException:
                self._let_go()  # Its answer would go to the next caller.
                raise
            finally:
                self._used.set()

    async def keep(self, still_needed: Callable[[], object] = lambda: False) -> None:
        try:
            while True:
                await self._used.wait()
                while self._used.is_set() or self._turn.locked() or still_needed():
                    self._used = trio.Event()
                    await trio.sleep(self._linger)
                self._let_go()
        finally:
            self._let_go()

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                python_command(self._module),
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                cwd="/",
                env=self._environment.variables,
                # Out of reach of a Ctrl-C, which is for the supervisor to act on.
                start_new_session=True,
            )
        ours.setblocking(False)
        return process, ours

    def _let_go(self) -> None:
        if self._child:
            (process, channel), self._child = self._child, None
            trio.lowlevel.notify_closing(channel)
            channel.close()
            if self._turn.locked():
                # A child at work gets a moment to see its input close, and to end the programs that it runs.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_EXIT_SECONDS)
            process.kill()
            process.wait()
