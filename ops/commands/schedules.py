"""The `schedule` commands."""

import contextlib
import shlex
import sys
import time
import uuid
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import msgspec

from etabli.ops import holdups, printing
from etabli.ops.client.connection import Client, connect, rejoining
from etabli.ops.client.decoding import convert
from etabli.ops.commands.lasting import tell_if_waiting
from etabli.ops.commands.runs import flag_of, opening_fields, refuse_unknown_choices
from etabli.ops.commands.send import checked_for_later, read_stdin
from etabli.ops.errors import CommandError
from etabli.ops.limit_flags import limit_choices
from etabli.ops.moments import in_words
from etabli.protocol import commands
from etabli.protocol.commands import Open, Schedule
from etabli.protocol.limits import MISSED_COUNTED
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.schedules import Firing, RunTimer
from etabli.supervisor.schedules.times import local_zone

_TEXT_CHARS = 50
_NEEDS_DIR = "The flags of `open` go with --dir; `etabli set` changes a run's own choices."


def _text(given: str) -> str:
    return checked_for_later(read_stdin() if given == "-" else given)


def _given_choices(options: Namespace) -> dict[str, Any]:
    """The fields of an opening that were typed. `--budget` is the schedule's own, so it is left out."""
    folder = "." if options.folder is None else options.folder
    fields = opening_fields(Namespace(**vars(options) | {"folder": folder}))
    usual = msgspec.structs.asdict(Open(fields["folder"] if options.folder is None else ""))
    given = {name: value for name, value in fields.items() if value != usual[name]} | limit_choices(options)
    given.pop("budget", None)
    if given and options.run is not None:
        raise CommandError(_NEEDS_DIR)
    return given


async def add(options: Namespace) -> None:
    choices = _given_choices(options)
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
        with printing.telling_remedy(options.run) if options.run else contextlib.nullcontext():
            added = await client.call(command)
        print(added.id)
        _tell_next(added)

    await rejoining(ask)


async def change(options: Namespace) -> None:
    given: dict[str, Any] = {"cron": options.cron, "zone": options.tz, "run": options.run}
    given["text"] = None if options.text is None else _text(options.text)
    given["at"] = options.at and options.at()
    given = {name: value for name, value in given.items() if value is not None}
    if options.budget is not None:
        given["budget"] = None if options.budget == "none" else options.budget
    choices = _given_choices(options)
    if not (given or choices):
        raise CommandError(
            "Give at least one of --cron, --tz, --at, --text, --run, --dir and the flags of `open`."
        )
    async with connect() as client:
        if choices:
            before = (await client.call(commands.ShowSchedule(options.schedule))).opening
            given["opening"] = _with_choices(before, choices)
            refuse_unknown_choices(client, given["opening"])
        _tell_next(await client.call(commands.EditSchedule(options.schedule, **given)))


def _with_choices(before: Open | None, choices: dict[str, Any]) -> Open:
    """What was not typed stays, so that a change of folder does not drop the sandbox."""
    if before is None:
        if "folder" not in choices:
            raise CommandError(_NEEDS_DIR)
        return Open(**choices)
    variables = before.variables | choices.get("variables", {})
    return msgspec.structs.replace(
        before, **{"trust": False, "agreed": None} | choices | {"variables": variables}
    )


async def pause(options: Namespace) -> None:
    async with connect() as client:
        await client.call(commands.PauseSchedule(options.schedule))


async def resume(options: Namespace) -> None:
    async with connect() as client:
        _tell_next(await client.call(commands.ResumeSchedule(options.schedule, options.trust)))


async def remove(options: Namespace) -> None:
    async with connect() as client:
        await client.call(commands.RemoveSchedule(options.schedule))


async def fire(options: Namespace) -> None:
    """A skipped occurrence is no error: it is what the schedule would have done by itself."""
    async with connect() as client:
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
        print(_why_paused(schedule), file=sys.stderr)


async def list_schedules(options: Namespace) -> None:
    async with connect() as client:
        listed, timers = (
            await client.call_json(commands.ListSchedules()),
            await client.call(commands.ListTimers()),
        )
    if options.json:
        printing.print_json([*listed, *map(_as_a_schedule, timers)])
        return
    schedules, now = convert(listed, list[Schedule]), client.welcome.now
    rows = [*(_row(each, now) for each in schedules), *(_timer_row(each, now) for each in timers)]
    if not rows:
        print("No schedules.")
        return
    printing.print_table([["ID", "WHEN", "NEXT", "LAST", "WHERE", "TEXT"], *rows])
    for each in schedules:
        if each.problem:
            print(f"{each.id}: {_why_paused(each)}")


def _as_a_schedule(found: RunTimer) -> dict[str, object]:
    timer = found.timer
    fields = {"id": timer.id, "kind": "agent", "text": timer.prompt, "cron": timer.schedule, "run": found.run}
    return fields | {"next": timer.fires_at, "paused": False, "firings": []}


def _row(schedule: Schedule, now: float) -> list[str]:
    last = schedule.firings[-1] if schedule.firings else None
    return [
        schedule.id,
        _when(schedule),
        "paused" if schedule.paused else in_words(schedule.next, now) if schedule.next else "-",
        f"{_result(last)}, {in_words(last.at, now)}" if last else "-",
        _where(schedule),
        _start_of(schedule.text),
    ]


def _timer_row(found: RunTimer, now: float) -> list[str]:
    timer = found.timer
    when = printing.inert(timer.schedule or "Once")
    next = in_words(timer.fires_at, now) if timer.fires_at else "-"
    return ["(agent)", when, next, "-", found.run, _start_of(timer.prompt)]


def _start_of(text: str) -> str:
    line = " ".join(text.split())
    return printing.inert(line if len(line) <= _TEXT_CHARS else f"{line[: _TEXT_CHARS - 1]}…")


def _when(schedule: Schedule) -> str:
    if schedule.cron:
        return f"{schedule.words} ({schedule.zone})"
    return "After the usage limit" if schedule.kind == "limit" else "Once" if schedule.at else "-"


def _where(schedule: Schedule) -> str:
    return (
        printing.visible(schedule.opening.folder, one_line=True) if schedule.opening else schedule.run or "-"
    )


def _result(firing: Firing) -> str:
    if firing.count == 1:
        return firing.result.replace("_", " ")
    return f"{firing.count:,}{' or more' if firing.count >= MISSED_COUNTED else ''} {firing.result}"


def _why_paused(schedule: Schedule) -> str:
    remedy = f"To go on: etabli schedule resume {schedule.id}"
    if not (problem := schedule.problem):
        return f"It is paused. {remedy}"
    if problem.code == "schedule_spent":
        cap, raising = (
            holdups.dollars(schedule.budget or 0),
            f"etabli schedule set {schedule.id} --budget USD",
        )
        return f"It has reached its cap of {cap}. To go on: {raising}"
    why = printing.visible(problem.message, one_line=True)
    return why if problem.code == "schedule_damaged" else f"It has paused. {why} {remedy}"


async def show(options: Namespace) -> None:
    async with connect() as client:
        found = await client.call_json(commands.ShowSchedule(options.schedule))
    if options.json:
        printing.print_json(found)
    else:
        print(*_lines(convert(found, Schedule), client.welcome.now), sep="\n")


def _flags(opening: Open) -> Iterator[str]:
    """Its choices, as `open` takes them. Of a variable, only the name is known."""
    for name, value in msgspec.to_builtins(opening).items():
        flag = flag_of(name)
        if name in ("type", "folder", "trust", "agreed"):
            continue
        if isinstance(value, bool):
            yield flag if value else flag.replace("--", "--no-")
        else:
            for each in [value] if isinstance(value, str | float) else value:
                yield from (flag, f"{each:g}" if isinstance(each, float) else each)


def _lines(schedule: Schedule, now: float) -> Iterator[str]:
    yield f"{schedule.id}  {_when(schedule)}  {_where(schedule)}"
    if schedule.opening and (flags := shlex.join(_flags(schedule.opening))):
        yield f"Each run opens with {printing.visible(flags, one_line=True)}"
    yield f"\n{printing.inert(schedule.text)}\n"
    if schedule.budget or schedule.spent:
        cap = f" of {holdups.dollars(schedule.budget)}" if schedule.budget else ""
        yield f"Spent: {holdups.dollars(schedule.spent)}{cap}"
    if schedule.paused:
        yield _why_paused(schedule)
    if schedule.upcoming:
        yield "Next: " + "; ".join(in_words(at, now) for at in schedule.upcoming)
    for firing in schedule.firings:
        until = f" to {in_words(firing.until, now)}" if firing.until else ""
        why = printing.visible(firing.problem.message, one_line=True) if firing.problem else firing.run or ""
        yield f"  {in_words(firing.at, now)}{until}: {_result(firing)}  {why}".rstrip()
