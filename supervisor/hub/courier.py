"""Delivers what is held for a machine while its link is up: in order for each run, the runs side by side."""

import contextlib

import msgspec
import trio

from etabli.protocol.commands import Answer, Send, Show
from etabli.protocol.refusals import UNDECIDED, Refusal
from etabli.supervisor.hub.held import HeldMessages, Parcel
from etabli.supervisor.machines.peer import Peer
from etabli.supervisor.machines.remote_client import RemoteClient
from etabli.supervisor.machines.remote_socket import unreadable

_RETRY_SECONDS = 2
_PASSING = (*UNDECIDED, "machine_unreachable")


class _Decision(msgspec.Struct):
    id: str
    answer: str
    device: str


class _Decisions(msgspec.Struct):
    decisions: list[_Decision]


async def deliver_held(held: HeldMessages, peer: Peer) -> None:
    changed, served = trio.Event(), set[str]()

    def wake() -> None:
        changed.set()

    async def serve(run: str) -> None:
        while parcel := next((each for each in held.waiting_for(peer.name) if each.shown.run == run), None):
            try:
                with held.under_way(parcel):
                    await _deliver(held, parcel, peer)
            except Refusal:
                # Try again. If the parcel did arrive, its id keeps the run from taking it twice.
                await trio.sleep(_RETRY_SECONDS)
        served.remove(run)

    with contextlib.ExitStack() as stack:
        held.listeners.add(wake)
        stack.callback(held.listeners.discard, wake)
        async with trio.open_nursery() as nursery:
            while True:
                for run in {each.shown.run for each in held.waiting_for(peer.name)} - served:
                    served.add(run)
                    nursery.start_soon(serve, run)
                await changed.wait()
                changed = trio.Event()


async def _deliver(held: HeldMessages, parcel: Parcel, peer: Peer) -> None:
    """Raises a refusal if it must be tried again."""
    async with peer.client(parcel.device) as client:
        try:
            is_taken = await _is_taken(parcel, client)
        except Refusal as refusal:
            if refusal.problem.code in _PASSING:
                raise
            held.settle(parcel, problem=refusal.problem)
        else:
            held.settle(parcel, too_late=not is_taken)


async def _is_taken(parcel: Parcel, client: RemoteClient) -> bool:
    if isinstance(parcel.command, Send):
        await client.call(parcel.command)
        return True
    return await _is_accepted(parcel.command, client) or await _had_arrived(
        parcel.command, parcel.device, client
    )


async def _is_accepted(answer: Answer, client: RemoteClient) -> bool:
    try:
        return (await client.call(answer)).accepted
    except Refusal as refusal:
        # A run that has slept and woken since has forgotten the request.
        if refusal.problem.code == "unknown_request":
            return False
        raise


async def _had_arrived(answer: Answer, device: str, client: RemoteClient) -> bool:
    """Whether this very answer settled the request. If the link was cut before the first try's reply, the
    second try is told that the request is already settled."""
    try:
        state = msgspec.json.decode(await client.ask(Show(answer.run)), type=_Decisions)
    except (ValueError, RecursionError) as error:
        raise unreadable() from error
    return _Decision(answer.request, answer.decision, device) in state.decisions
