"""wait."""

import math
from argparse import Namespace

import trio

from etabli.ops.client import holding
from etabli.ops.client.connection import Client, rejoining
from etabli.ops.client.waiting import exit_status_of, goes_on, once_at_rest
from etabli.ops.errors import CommandError
from etabli.protocol import commands
from etabli.protocol.run import Run

_AT_WORK = "The run is still at work"


async def wait(options: Namespace) -> int:
    runs: list[Run] = []
    holdup = _AT_WORK

    async def follow(hub: Client) -> None:
        nonlocal holdup
        machine = await hub.machine_of(options.run)
        if machine:
            holdup = f"The machine {machine} is still out of reach"
            await holding.until_none_waits(hub, options.run)
        async with hub.through(machine) as client:
            holdup = _AT_WORK
            runs.append(await once_at_rest(client, options.run))
            while successor := runs[-1].successor:
                runs.append(await once_at_rest(client, successor))

    if options.timeout == 0:
        await rejoining(lambda client: _refuse_if_busy(client, options.run), run=options.run)
    with trio.move_on_after(options.timeout or math.inf) as patience:
        await rejoining(follow)
    if patience.cancelled_caught:
        raise CommandError(f"{holdup} after {options.timeout:g} s.")
    return exit_status_of(runs[-1])


async def _refuse_if_busy(client: Client, run: str) -> None:
    if goes_on((await client.call(commands.Show(run))).run):
        raise CommandError("The run is still at work.")
