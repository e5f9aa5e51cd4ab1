"""Runs the `ssh` of one link, and waits for Établi's first bytes."""

import contextlib
import socket
from collections.abc import AsyncIterator, Mapping

import trio

from etabli.protocol.limits import LINK_PREAMBLE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.conventions import MARK
from etabli.supervisor.machines.reaching.children import owning, start_ssh
from etabli.supervisor.machines.reaching.failures import why_ended
from etabli.supervisor.machines.reaching.ssh import Target, link_command
from etabli.supervisor.machines.wire import Wire

# For the login, its start-up files, and the start of the service over there.
_GREETING_SECONDS = 40


@contextlib.asynccontextmanager
async def dial(
    variables: Mapping[str, str], target: Target, connect_seconds: int, is_asked: bool
) -> AsyncIterator[tuple[trio.abc.Stream, bytes]]:
    """Gives the link's stream, and what was already read from it."""
    # A socket takes one descriptor for each machine, where two pipes would take two.
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            process = await start_ssh(link_command(target, connect_seconds, is_asked), variables, theirs)
        async with owning(process) as stderr:
            stream, early, status = Wire(ours.fileno(), ours.fileno()), None, None
            with trio.move_on_after(_GREETING_SECONDS):
                if (early := await _after_mark(stream)) is None:
                    status = await process.wait()
            if early is None:
                raise await why_ended(target, status, await stderr.last_words(), variables)
            yield stream, early


async def _after_mark(stream: trio.abc.Stream) -> bytes | None:
    """Gives the bytes that follow `MARK`, or None if the stream ends first."""
    tail, size = b"", 0
    with contextlib.suppress(trio.BrokenResourceError):
        async for chunk in stream:
            tail, size = tail[-len(MARK) :] + chunk, size + len(chunk)
            if MARK in tail:
                return tail.partition(MARK)[2]
            if size > LINK_PREAMBLE_BYTES:
                raise Refusal("link_garbled", "its shell prints without end")
    return None
