"""Follows a run until it has nothing left to do by itself, and tells how that came out."""

import sys
from typing import Any

import msgspec

from etabli.ops.client.connection import Client
from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.protocol import commands
from etabli.protocol.patches import Patch, apply_patch
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run

_WAITS_FOR_PERSON = 3
_WHY_NOT_DONE = {
    "error": "The turn ended in an error",
    "expired": "A request was denied, since nobody answered it in time",
    "interrupted": "The turn was interrupted",
    "failed": "The run failed",
}


async def tell_if_waiting(client: Client, run: Run) -> None:
    if run.waits_since:
        print(holdups.for_place(await client.call(commands.ListRuns())), file=sys.stderr)


def goes_on(run: Run) -> bool:
    return run.is_busy or (run.continues_at is not None and not run.is_at_cap)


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
        if not goes_on(run):
            # A worker of the first release reports no outcome. `show` has the one that the service works out.
            return run if "outcome" in state["run"] else (await client.call(commands.Show(id))).run


def exit_status_of(run: Run) -> int:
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
