"""`schedule ls` and `schedule show`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from etabli.ops.client.connection import Client
from etabli.ops.client.decoding import convert
from etabli.ops.client.machines import ask_each, connect_to_schedule, stamp
from etabli.ops.client.opening import flag_of
from etabli.ops.output import elsewhere
from etabli.ops.output.terminal import inert, one_line, print_json, print_table
from etabli.ops.output.times import in_words
from etabli.protocol import commands
from etabli.protocol.commands import Open, Schedule
from etabli.protocol.limits import MISSED_COUNTED
from etabli.protocol.replies.schedules import Firing, RunTimer
from etabli.protocol.text import dollars

_TEXT_CHARS = 50


class _Listed(NamedTuple):
    # Left as the service sent them, for `--json`.
    schedules: list[dict[str, Any]]
    timers: list[RunTimer]
    now: float


async def _list(client: Client) -> _Listed:
    schedules = await client.call_json(commands.ListSchedules())
    return _Listed(schedules, await client.call(commands.ListTimers()), client.welcome.now)


async def list_schedules(options: Namespace) -> None:
    found = await ask_each(options.machine, _list)
    if options.json:
        print_json(
            [
                each | stamp(options.machine, machine)
                for machine, listed in found.items()
                for each in (*listed.schedules, *map(_as_a_schedule, listed.timers))
            ]
        )
        return
    _print_schedules(found)
    elsewhere.tell_if_left_out(options)


def _print_schedules(found: dict[str | None, _Listed]) -> None:
    schedules: list[Schedule] = []
    rows = []
    for machine, listed in found.items():
        schedules += (own := convert(listed.schedules, list[Schedule]))
        for row in (
            *(_row(each, listed.now) for each in own),
            *(_timer_row(each, listed.now) for each in listed.timers),
        ):
            rows.append([*row[:4], f"{machine}: {row[4]}" if machine else row[4], row[5]])
    if not rows:
        print("No schedules.")
        return
    print_table([["ID", "WHEN", "NEXT", "LAST", "WHERE", "TEXT"], *rows])
    for each in schedules:
        if each.problem:
            print(f"{each.id}: {why_paused(each)}")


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
    when = inert(timer.schedule or "Once")
    next = in_words(timer.fires_at, now) if timer.fires_at else "-"
    return ["(agent)", when, next, "-", found.run, _start_of(timer.prompt)]


def _start_of(text: str) -> str:
    line = " ".join(text.split())
    return inert(line if len(line) <= _TEXT_CHARS else f"{line[: _TEXT_CHARS - 1]}…")


def _when(schedule: Schedule) -> str:
    if schedule.cron:
        return f"{schedule.words} ({schedule.zone})"
    return "After the usage limit" if schedule.kind == "limit" else "Once" if schedule.at else "-"


def _where(schedule: Schedule) -> str:
    return one_line(schedule.opening.folder) if schedule.opening else schedule.run or "-"


def _result(firing: Firing) -> str:
    if firing.count == 1:
        return firing.result.replace("_", " ")
    return f"{firing.count:,}{' or more' if firing.count >= MISSED_COUNTED else ''} {firing.result}"


def why_paused(schedule: Schedule) -> str:
    remedy = f"To go on: etabli schedule resume {schedule.id}"
    if not (problem := schedule.problem):
        return f"It is paused. {remedy}"
    if problem.code == "schedule_spent":
        cap, raising = (
            dollars(schedule.budget or 0),
            f"etabli schedule set {schedule.id} --budget USD",
        )
        return f"It has reached its cap of {cap}. To go on: {raising}"
    why = one_line(problem.message)
    return why if problem.code == "schedule_damaged" else f"It has paused. {why} {remedy}"


async def show(options: Namespace) -> None:
    async with connect_to_schedule(options) as client:
        found = await client.call_json(commands.ShowSchedule(options.schedule))
    if options.json:
        print_json(found)
    else:
        print(*_lines(convert(found, Schedule), client.welcome.now), sep="\n")


def _flags(opening: Open) -> Iterator[str]:
    """The flags of `open` that would give this opening. A variable has only its name, since the service does
    not send its value."""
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
        yield f"Each run opens with {one_line(flags)}"
    yield f"\n{inert(schedule.text)}\n"
    if schedule.budget or schedule.spent:
        cap = f" of {dollars(schedule.budget)}" if schedule.budget else ""
        yield f"Spent: {dollars(schedule.spent)}{cap}"
    if schedule.paused:
        yield why_paused(schedule)
    if schedule.upcoming:
        yield "Next: " + "; ".join(in_words(at, now) for at in schedule.upcoming)
    for firing in schedule.firings:
        until = f" to {in_words(firing.until, now)}" if firing.until else ""
        why = one_line(firing.problem.message) if firing.problem else firing.run or ""
        yield f"  {in_words(firing.at, now)}{until}: {_result(firing)}  {why}".rstrip()
