"""Runs the `ssh` of one link, and waits for Établi's first bytes."""

import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import AsyncIterator, Mapping

import trio

from etabli.protocol.limits import LINK_PREAMBLE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.conventions import MARK
from etabli.supervisor.machines.reaching.failures import STDERR_BYTES, quiet_variables, why_ended
from etabli.supervisor.machines.reaching.ssh import Target, link_command
from etabli.supervisor.machines.wire import Wire

# For the login, its start-up files, and the start of the service over there.
_GREETING_SECONDS = 40
# A ProxyCommand can keep ssh's stderr open after it.
_LAST_WORDS_SECONDS = 1
# Nobody needs more of stderr than its end, so a flood of it is read at leisure.
_STDERR_PAUSE_SECONDS = 0.01


@contextlib.asynccontextmanager
async def dial(
    variables: Mapping[str, str], target: Target, connect_seconds: int, is_asked: bool
) -> AsyncIterator[tuple[trio.abc.Stream, bytes]]:
    """Gives the link's stream, and what was already read from it."""
    process, ours = await _start(link_command(target, connect_seconds, is_asked), variables)
    stream = Wire(ours.fileno(), ours.fileno())
    assert process.stderr
    stderr, has_all_stderr = bytearray(), trio.Event()
    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_keep_end, process.stderr, stderr, has_all_stderr)
            early, status = None, None
            with trio.move_on_after(_GREETING_SECONDS):
                if (early := await _after_mark(stream)) is None:
                    status = await process.wait()
            if early is None:
                with trio.move_on_after(_LAST_WORDS_SECONDS):
                    await has_all_stderr.wait()
                raise await why_ended(target, status, stderr.decode(errors="replace"), variables)
            yield stream, early
            nursery.cancel_scope.cancel()
    finally:
        ours.close()
        await _end(process)


async def _start(command: list[str], variables: Mapping[str, str]) -> tuple[trio.Process, socket.socket]:
    try:
        # One descriptor for both ways, where pipes would take two for each machine.
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(ours.close)
            # In a session of its own, it has no terminal on which to ask a question.
            process = await trio.lowlevel.open_process(
                command,
                stdin=theirs,
                stdout=theirs,
                stderr=subprocess.PIPE,
                env=quiet_variables(variables),
                start_new_session=True,
            )
            on_failure.pop_all()
    except OSError as error:
        raise Refusal("no_ssh", error.strerror) from error
    return process, ours


async def _keep_end(stream: trio.abc.ReceiveStream, kept: bytearray, ended: trio.Event) -> None:
    async for chunk in stream:
        kept[:] = (kept + chunk)[-STDERR_BYTES:]
        await trio.sleep(_STDERR_PAUSE_SECONDS)
    ended.set()


async def _after_mark(stream: trio.abc.Stream) -> bytes | None:
    """None if the stream ends before it."""
    tail, size = b"", 0
    with contextlib.suppress(trio.BrokenResourceError):
        async for chunk in stream:
            tail, size = tail[-len(MARK) :] + chunk, size + len(chunk)
            if MARK in tail:
                return tail.partition(MARK)[2]
            if size > LINK_PREAMBLE_BYTES:
                raise Refusal("link_garbled", "its shell prints without end")
    return None


async def _end(process: trio.Process) -> None:
    """Its group holds its ProxyCommand too. Until it is reaped, that number can be nobody else's."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    with trio.CancelScope(shield=True):
        await process.wait()
        assert process.stderr
        await process.stderr.aclose()
