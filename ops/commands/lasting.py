"""sleep, wake, continue, archive, unarchive, set and queue."""

import sys
from argparse import Namespace
from typing import Any

from etabli.ops.arguments.limits import limit_choices
from etabli.ops.client import places
from etabli.ops.client.connection import connect
from etabli.ops.client.waiting import tell_if_waiting
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol import commands
from etabli.protocol.refusals import Refusal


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
