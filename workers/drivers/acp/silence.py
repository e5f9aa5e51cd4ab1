"""Tells an agent that is busy from one that hangs."""

import contextlib

import trio

from etabli.workers.drivers.acp.peer import Peer, RpcError
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated

PATIENCE_SECONDS = 10
_LONGEST_QUIET_SECONDS = 300


async def watch_silence(peer: Peer, live: LiveState) -> None:
    """Asks a silent agent for a method that it cannot have: the protocol has it answer with an error.

    Agents log each such error, so the question comes only during a turn, and less often as the silence lasts.
    """
    state, quiet = live.state, float(PATIENCE_SECONDS)
    while True:
        await live.until(lambda: state.turn and not state.requests)
        heard_at = peer.heard_at
        await trio.sleep(quiet)
        if peer.heard_at != heard_at or not state.turn or state.requests:
            quiet = PATIENCE_SECONDS
            continue
        quiet = min(2 * quiet, _LONGEST_QUIET_SECONDS)
        with trio.move_on_after(PATIENCE_SECONDS), contextlib.suppress(RpcError):
            await peer.request("_etabli/ping", {})
        if peer.heard_at == heard_at:
            live.apply(RunUpdated(trouble="cli_hung"))
            while peer.heard_at == heard_at:
                await trio.sleep(1)
            live.apply(RunUpdated(trouble=None))
