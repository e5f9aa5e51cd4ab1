"""The messages and answers that the service holds for a machine that is out of reach."""

import sys

from etabli.ops.client.connection import Client
from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output.refusals import with_remedy
from etabli.ops.output.terminal import inert, show_status
from etabli.protocol.commands import ListHeld, WatchHeld
from etabli.protocol.replies.hub import HeldMessage


def tell_held(what: str, machine: str) -> None:
    print(f"{machine} is out of reach. The {what} waits here for it: etabli machine held", file=sys.stderr)


async def held_for(hub: Client, run: str) -> list[HeldMessage]:
    return [each for each in await hub.call(ListHeld()) if each.run == run]


async def is_any_waiting(hub: Client, run: str) -> bool:
    return any(each.state == "waiting" for each in await held_for(hub, run))


async def _next_list(hub: Client) -> list[HeldMessage]:
    while (event := await hub.event())["type"] != "held":
        pass
    return convert(event["held"], list[HeldMessage])


async def _once_none_waits(hub: Client, **like: str) -> list[HeldMessage]:
    """Waits until no held message whose fields match `like` is waiting. Gives those that were
    not delivered."""
    await hub.call(WatchHeld())
    while True:
        held = [
            each for each in await _next_list(hub) if all(getattr(each, key) == like[key] for key in like)
        ]
        if not (waiting := [each for each in held if each.state == "waiting"]):
            show_status("")
            return held
        show_status(f"Waiting for {waiting[0].machine}, which is out of reach.")


async def until_none_waits(hub: Client, run: str) -> None:
    await _once_none_waits(hub, run=run)


async def until_delivered(hub: Client, id: str) -> None:
    for failed in await _once_none_waits(hub, id=id):
        why = with_remedy(failed.problem, failed.run) if failed.problem else "It came too late."
        raise CommandError(f"The message was not delivered. {why}")


def fate(held: HeldMessage) -> str:
    return held.state.replace("_", " ")


def content(held: HeldMessage) -> str:
    return " ".join(filter(None, (held.decision, held.request, held.text)))


def line(held: HeldMessage) -> str:
    return inert(f"Not delivered, {fate(held)}: {content(held)}")
