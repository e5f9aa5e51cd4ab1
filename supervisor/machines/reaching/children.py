"""Starts and ends `ssh`, or the packer, and keeps the end of its stderr."""

import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence

import trio

from etabli.protocol.refusals import Refusal

_STDERR_BYTES = 8192
# The pause after each read of stderr, so that a flood of it takes little processor time.
_STDERR_PAUSE_SECONDS = 0.01
# How long to wait for the end of stderr, which a ProxyCommand can keep open after ssh has exited.
_LAST_WORDS_SECONDS = 1


async def start(
    command: Sequence[str], variables: Mapping[str, str], stdio: socket.socket | int = subprocess.PIPE
) -> trio.Process:
    """Starts the command in its own session, so that it has no terminal on which to ask a question."""
    return await trio.lowlevel.open_process(
        command,
        env=variables,
        cwd="/",
        stdin=stdio,
        stdout=stdio,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


async def start_ssh(
    command: Sequence[str], variables: Mapping[str, str], stdio: socket.socket | int = subprocess.PIPE
) -> trio.Process:
    try:
        # A jump host's ssh does not get our BatchMode option, and could open a dialog for a passphrase.
        return await start(command, {**variables, "SSH_ASKPASS_REQUIRE": "never"}, stdio)
    except OSError as error:
        raise Refusal("no_ssh") from error


class Stderr:
    def __init__(self) -> None:
        self._end = b""
        self._is_read = trio.Event()

    async def read(self, stream: trio.abc.ReceiveStream) -> None:
        async for chunk in stream:
            self._end = (self._end + chunk)[-_STDERR_BYTES:]
            await trio.sleep(_STDERR_PAUSE_SECONDS)
        self._is_read.set()

    async def last_words(self) -> str:
        with trio.move_on_after(_LAST_WORDS_SECONDS):
            await self._is_read.wait()
        return self._end.decode(errors="replace")


@contextlib.asynccontextmanager
async def owning(process: trio.Process) -> AsyncIterator[Stderr]:
    """Ends the process on the way out."""
    assert process.stderr
    stderr = Stderr()
    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(stderr.read, process.stderr)
            yield stderr
            nursery.cancel_scope.cancel()
    finally:
        # Kill the group, which holds the ProxyCommand too. The process is not reaped yet, so its id cannot
        # have been reused.
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        with trio.CancelScope(shield=True):
            await process.wait()
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                await pipe.aclose()
