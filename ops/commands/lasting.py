"""sleep, wake, continue, archive, unarchive, set, queue and wait."""

import math
import sys
from argparse import Namespace
from typing import Any

import msgspec
import trio

from etabli.ops.arguments.limits import limit_choices
from etabli.ops.client import holding, places
from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol import commands
from etabli.protocol.patches import Patch, apply_patch
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run

_WAITS_FOR_PERSON = 3
_AT_WORK = "The run is still at work"
_WHY_NOT_DONE = {
    "error": "The turn ended in an error",
    "expired": "A request was denied, since nobody answered it in time",
    "interrupted": "The turn was interrupted",
    "failed": "The run failed",
}


async def _call(run: str, *calls: commands.Command[Any]) -> None:
    async with connect(run=run) as client:
        for command in calls:
            await client.call_json(command)


async def sleep(options: Namespace) -> None:
    await _call(options.run, commands.Sleep(options.run))


async def archive(options: Namespace) -> None:
    await _call(options.run, commands.Archive(options.run))


async def unarchive(options: Namespace) -> None:
    await _call(options.run, commands.Unarchive(options.run))


async def queue(options: Namespace) -> None:
    await _call(options.run, commands.ResumeQueue(options.run))


async def wake(options: Namespace) -> None:
    async with connect(run=options.run) as client:
        folder = None if options.folder is None else await places.folder_on(client.machine, options.folder)
        with telling_remedy(options.run):
            run = await client.call(
                commands.Wake(options.run, options.trust, folder=folder, anew=options.anew)
            )
        await tell_if_waiting(client, run)
    if run.run != options.run:
        print(f"It goes on as {run.run}.", file=sys.stderr)
    if run.is_at_cap:
        print(inert(holdups.at_cap(run)), file=sys.stderr)
    elif run.queue_paused:
        print(f"Its queue is paused: etabli queue {run.run} resume", file=sys.stderr)


async def tell_if_waiting(client: Client, run: Run) -> None:
    if run.waits_since:
        print(holdups.for_place(await client.call(commands.ListRuns())), file=sys.stderr)


async def take_up(options: Namespace) -> int:
    async with connect(run=options.run, machine=options.machine) as client:
        if not options.all:
            await client.call(commands.Continue(options.run))
            return 0
        status = 0
        for run in await client.call(commands.ListRuns("all", here=True)):
            if run.asleep and run.was_cut and not (run.is_busy or run.dismissed):
                try:
                    await client.call(commands.Continue(run.run))
                    print(run.run)
                except Refusal as refusal:
                    print(f"etabli: {run.run}: {one_line(str(refusal))}", file=sys.stderr)
                    status = 1
        return status


async def set_choices(options: Namespace) -> None:
    run, effort = options.run, None if options.effort == "default" else options.effort
    calls: dict[str, commands.Command[Any]] = {
        "title": commands.SetTitle(run, options.title),
        "mode": commands.SetMode(run, options.mode),
        "model": commands.SetModel(run, options.model),
        "effort": commands.SetEffort(run, effort),
    }
    given = [command for flag, command in calls.items() if getattr(options, flag) is not None]
    if limits := limit_choices(options):
        given.append(commands.SetLimits(run, **limits))
    if not given:
        raise CommandError("Give at least one of --title, --mode, --model, --effort and the limits' flags.")
    await _call(run, *given)
    if limits.get("budget"):
        async with connect(run=options.run) as client:
            if (capped := (await client.call(commands.Show(run))).run).is_at_cap:
                print(inert(holdups.at_cap(capped)), file=sys.stderr)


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
    return status_of(runs[-1])


def _goes_on(run: Run) -> bool:
    return run.is_busy or (run.continues_at is not None and not run.is_at_cap)


async def _refuse_if_busy(client: Client, run: str) -> None:
    if _goes_on((await client.call(commands.Show(run))).run):
        raise CommandError("The run is still at work.")


async def once_at_rest(client: Client, id: str) -> Run:
    await client.call(commands.Watch(id, passive=True))
    state: dict[str, Any] = {}
    holdup: object = None
    while True:
        event = await client.event()
        if event.get("run") != id:
            continue
        state = event.get("state", state)
        for patch in msgspec.convert(event.get("patches", ()), list[Patch]):
            apply_patch(state, patch)
        run = convert(state["run"], Run)
        if holdup != (holdup := (run.waits_since, run.continues_at)):
            await tell_if_waiting(client, run)
            if run.continues_at:
                print(holdups.at_limit(run), file=sys.stderr)
        if not _goes_on(run):
            # A worker of the first release tells no outcome, which the service works out.
            return run if "outcome" in state["run"] else (await client.call(commands.Show(id))).run


def status_of(run: Run) -> int:
    if run.obstacle and run.queued:
        raise Refusal.of(run.obstacle)
    if run.state != "failed" and (held := holdups.by_setup(run)):
        raise CommandError(held)
    if held := holdups.by_outcome(run):
        raise CommandError(held)
    if run.outcome == "interrupted" and run.queue_paused and run.queued:
        # A run that was woken after a failure has this outcome too, even if its turn never began.
        raise CommandError(
            f"The run stopped before its work was done, and its queue is paused; "
            f"`etabli queue {run.run} resume` lets it go on."
        )
    if why := _WHY_NOT_DONE.get(run.outcome or ""):
        raise CommandError(f"{why}; see `etabli show {run.run}`.")
    if run.outcome == "asked" or run.queue_paused:
        print(f"The run waits for you; see `etabli show {run.run}`.", file=sys.stderr)
        return _WAITS_FOR_PERSON
    return 0
