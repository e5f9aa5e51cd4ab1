"""The `schedule` commands that change something."""

import contextlib
import sys
import time
import uuid
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import msgspec

from etabli.ops.arguments.limits import limit_choices
from etabli.ops.client import places
from etabli.ops.client.connection import Client, rejoining
from etabli.ops.client.machines import connect_to_schedule
from etabli.ops.client.message import checked_for_later, text_or_stdin
from etabli.ops.client.opening import opening_fields, refuse_unknown_choices
from etabli.ops.client.waiting import tell_if_waiting
from etabli.ops.commands.schedule_views import why_paused
from etabli.ops.errors import CommandError
from etabli.ops.output.alerts import tell_caveats
from etabli.ops.output.refusals import telling_remedy
from etabli.ops.output.times import in_words
from etabli.protocol import commands
from etabli.protocol.commands import Open, Schedule
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.refusals import Refusal
from etabli.supervisor.schedules.times import local_zone

_NEEDS_DIR = "The flags of `open` go with --dir; `etabli set` changes a run's own choices."
# Each is None unless it was typed, as `--NAME` or as `--no-NAME`.
_SWITCHES = ("terminal", "new_worktree")


def _text(given: str) -> str:
    return checked_for_later(text_or_stdin(given))


def _given_choices(options: Namespace, taken_back: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of an opening that were typed. `--budget` is the schedule's own, so it is left out."""
    folder = "." if options.folder is None else options.folder
    fields = opening_fields(Namespace(**vars(options) | {"folder": folder}))
    usual = msgspec.structs.asdict(Open(fields["folder"] if options.folder is None else ""))
    usual |= dict.fromkeys(_SWITCHES)
    given = {name: value for name, value in fields.items() if value != usual[name]} | limit_choices(options)
    given.pop("budget", None)
    for name in taken_back:
        if given.setdefault(name, None) is not None:
            raise CommandError(f"Give --{name} or --no-{name}, not both.")
    if given and options.run is not None:
        raise CommandError(_NEEDS_DIR)
    return given


async def add(options: Namespace) -> None:
    choices = _given_choices(options)
    machine = options.machine
    if choices:
        machine, choices = await places.in_place(choices, machine)
    opening = Open(**choices) if choices else None
    command = commands.AddSchedule(
        _text(options.text),
        cron=options.cron,
        zone=local_zone() if options.tz is None else options.tz,
        run=options.run,
        opening=opening,
        budget=limit_choices(options).get("budget"),
        key=uuid.uuid4(),
    )

    async def ask(client: Client) -> None:
        if opening:
            refuse_unknown_choices(client, opening)
        with telling_remedy(options.run) if options.run else contextlib.nullcontext():
            added = await client.call(command)
        print(added.id)
        await _tell_caveats(client, options.agent)
        _tell_next(added)

    await rejoining(ask, run=options.run, machine=machine)


async def change(options: Namespace) -> None:
    given: dict[str, Any] = {"cron": options.cron, "zone": options.tz, "run": options.run}
    given["text"] = None if options.text is None else _text(options.text)
    given["at"] = options.at and options.at()
    given = {name: value for name, value in given.items() if value is not None}
    if options.budget is not None:
        given["budget"] = None if options.budget == "none" else options.budget
    choices = _given_choices(options, options.taken_back)
    if not (given or choices):
        raise CommandError(
            "Give at least one of --cron, --tz, --at, --text, --run, --dir and the flags of `open`."
        )
    async with connect_to_schedule(options) as client:
        if choices:
            _, choices = await places.in_place(choices, client.machine)
            before = (await client.call(commands.ShowSchedule(options.schedule))).opening
            given["opening"] = _with_choices(before, choices)
            refuse_unknown_choices(client, given["opening"])
        _tell_next(await client.call(commands.EditSchedule(options.schedule, **given)))
        await _tell_caveats(client, options.agent)


async def _tell_caveats(client: Client, agent: str | None) -> None:
    """Warns about the agent as the schedule is saved, since nobody may be there when its runs open."""
    for offer in await client.call(commands.ListAgents()) if agent not in (None, DEFAULT_AGENT) else ():
        if offer.name == agent:
            tell_caveats(offer)


def _with_choices(before: Open | None, choices: dict[str, Any]) -> Open:
    """What was not typed stays, so that a change of folder does not drop the sandbox."""
    if before is None:
        if "folder" not in choices:
            raise CommandError(_NEEDS_DIR)
        return Open(**choices)
    if choices.get("agent", before.agent) not in (before.agent, before.agent or DEFAULT_AGENT):
        # One agent's model means nothing to another.
        before = msgspec.structs.replace(before, driver=None, model=None)
    if choices.get("new_worktree") is False:
        before = msgspec.structs.replace(before, base=None)
    variables = before.variables | choices.get("variables", {})
    return msgspec.structs.replace(
        before, **{"trust": False, "agreed": None} | choices | {"variables": variables}
    )


async def pause(options: Namespace) -> None:
    async with connect_to_schedule(options) as client:
        await client.call(commands.PauseSchedule(options.schedule))


async def resume(options: Namespace) -> None:
    async with connect_to_schedule(options) as client:
        _tell_next(await client.call(commands.ResumeSchedule(options.schedule, options.trust)))


async def remove(options: Namespace) -> None:
    async with connect_to_schedule(options) as client:
        await client.call(commands.RemoveSchedule(options.schedule))


async def fire(options: Namespace) -> None:
    """A skipped occurrence is no error: it is what the schedule would have done by itself."""
    async with connect_to_schedule(options) as client:
        firing = (await client.call(commands.FireSchedule(options.schedule))).firings[-1]
        if firing.run and firing.result == "queued":
            await tell_if_waiting(client, (await client.call(commands.Show(firing.run))).run)
    if firing.problem and firing.result == "skipped":
        print(f"It was skipped. {firing.problem.message}", file=sys.stderr)
    elif firing.problem:
        raise Refusal.of(firing.problem)
    else:
        print(firing.run)


def _tell_next(schedule: Schedule) -> None:
    if sys.stderr.isatty() and schedule.next:
        print(f"It next fires {in_words(schedule.next, time.time())}.", file=sys.stderr)
    elif schedule.paused:
        print(why_paused(schedule), file=sys.stderr)
