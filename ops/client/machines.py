"""Asks one machine or all of them, and finds the one that has a schedule."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import trio

from etabli.ops.client.connection import Client, connect
from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line, show_status
from etabli.protocol.commands import ShowSchedule
from etabli.protocol.refusals import Refusal

# What `--machine` also takes, besides a machine's name.
ANY, ALL = "any", "all"
_Answer = TypeVar("_Answer")


async def ask_each(
    machine: str | None, ask: Callable[[Client], Awaitable[_Answer]]
) -> dict[str | None, _Answer]:
    """Asks one machine or, for `all`, every machine at once. With `all`, a machine that fails is named on
    stderr and left out."""
    if machine != ALL:
        async with connect(machine=machine) as client:
            return {machine: await ask(client)}
    answers: dict[str | None, _Answer] = {}

    async def ask_one(name: str | None) -> None:
        try:
            async with connect(machine=name) as client:
                answers[name] = await ask(client)
        except (CommandError, Refusal) as error:
            show_status("")
            why = one_line(str(error))
            print(f"Left out: {name or 'this machine'}. {why}", file=sys.stderr)

    async with connect() as hub:
        names = [None, *(each.name for each in await hub.machines())]
    async with trio.open_nursery() as nursery:
        for name in names:
            nursery.start_soon(ask_one, name)
    return {name: answers[name] for name in names if name in answers}


def stamp(asked: str | None, machine: str | None) -> dict[str, str | None]:
    """The field to add to each object of `--json`. It is there only if `--machine` was given."""
    return {"machine": machine} if asked else {}


@contextlib.asynccontextmanager
async def connect_to_schedule(options: Namespace) -> AsyncIterator[Client]:
    async with connect(machine=options.machine) as client:
        machine = None if options.machine else await _machine_of_schedule(client, options.schedule)
        async with client.through(machine) as owner:
            yield owner


async def _has_schedule(client: Client, id: str) -> bool:
    try:
        await client.call(ShowSchedule(id))
    except Refusal as refusal:
        return refusal.problem.code != "unknown_schedule"
    return True


async def _machine_of_schedule(hub: Client, id: str) -> str | None:
    machines = await hub.machines()
    if not machines or await _has_schedule(hub, id):
        return None
    owners: list[str] = []
    silent: list[str] = []

    async def ask(name: str, asking: trio.CancelScope) -> None:
        try:
            async with connect(machine=name) as client:
                if await _has_schedule(client, id):
                    owners.append(name)
                    asking.cancel()
        except (CommandError, Refusal):
            silent.append(name)

    async with trio.open_nursery() as nursery:
        for each in machines:
            if "schedules" not in each.lacks:
                nursery.start_soon(ask, each.name, nursery.cancel_scope)
    if silent and not owners:
        raise CommandError(
            f"There is no schedule {id} on the machines in reach; {', '.join(silent)} did not answer."
        )
    return owners[0] if owners else None
