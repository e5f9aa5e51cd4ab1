"""The rules of a run's spending cap, of its requests' deadline, and of going on after a usage limit.

Its worker applies them while it is awake, and otherwise the supervisor. No I/O, and no clock.
"""

import math
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from etabli.protocol.commands import Opening, SetLimits
from etabli.protocol.drivers import Capability
from etabli.protocol.limits import LIMIT_TRIES
from etabli.protocol.private.abilities import require
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import RequestTimeout, Run

# The fields that an `Opening` and a `Run` both have.
LIMIT_CHOICES = ("continue_after_limit", "request_timeout", "budget")

AFTER_LIMIT_TEXT = "The usage limit has reset. Continue where you left off."
# Our clock and the API's can differ a little.
_RESET_MARGIN_SECONDS = 2
# The wait before each try, if the time of the reset is unknown or past. Together they outlast five hours.
_BACK_OFF_SECONDS = (60, 600, 1800, 5400, 10800)


def limits_chosen(holder: Run | Opening[Any]) -> dict[str, Any]:
    return {name: value for name in LIMIT_CHOICES if (value := getattr(holder, name)) is not None}


def check_limits(
    capabilities: tuple[Capability, ...],
    *,
    continue_after_limit: bool | None = None,
    request_timeout: RequestTimeout | None = None,
    budget: float | None = None,
) -> None:
    if budget is not None and not 0 < budget < math.inf:
        raise Refusal("bad_choice", "a spending cap is a number of US dollars above 0")
    if request_timeout not in (None, "never") and not 0 < float(request_timeout) < math.inf:
        raise Refusal("bad_choice", "a request's timeout is a number of seconds above 0, or `never`")
    if "screen" not in capabilities:
        if budget is not None:
            require(capabilities, "budget")
        if continue_after_limit:
            require(capabilities, "limit_resets")
    if budget is not None and "budget" not in capabilities:
        raise Refusal("bad_choice", "a terminal run cannot have a spending cap, since it tells no cost")
    if continue_after_limit and "limit_resets" not in capabilities:
        raise Refusal("bad_choice", "a terminal run cannot go on by itself after a usage limit")


def with_limits(run: Run, command: SetLimits, now: float, *, usually_continues: bool) -> Run:
    given: dict[str, Any] = {
        name: value for name in LIMIT_CHOICES if (value := getattr(command, name)) is not UNSET
    }
    check_limits(run.capabilities, **given)
    run = replace(run, **given)
    if command.continue_after_limit is not UNSET:
        # A run that had used up its tries gets them all back when a person asks again.
        run = replace(run, limit_tries=run.limit_tries % LIMIT_TRIES)
        planned = with_next_try(run, now, usually_continues=usually_continues)
        run = run if run.continues_at and planned.continues_at else planned
    return replace(run, continues_at=None) if command.call_off else run


def with_next_try(run: Run, now: float, *, usually_continues: bool) -> Run:
    if (at := _next_try(run, usually_continues=usually_continues)) is None:
        return replace(run, continues_at=None)
    return replace(run, continues_at=max(at, now), continues_since=now)


def _next_try(run: Run, *, usually_continues: bool) -> float | None:
    """When a run that met a usage limit at `active_at` is to go on, or None if it is not to."""
    is_chosen = usually_continues if run.continue_after_limit is None else run.continue_after_limit
    is_able = "limit_resets" in run.capabilities and run.limit_tries < LIMIT_TRIES
    if not (is_chosen and is_able and run.outcome_of_work == "limited"):
        return None
    if run.resets_at and run.resets_at > run.active_at:
        return run.resets_at + _RESET_MARGIN_SECONDS
    return run.active_at + _BACK_OFF_SECONDS[run.limit_tries]


def is_freed_from_cap(before: Run, run: Run, now: float) -> bool:
    """Whether a change of its cap lets the run go on. It cannot while a usage limit is still in force."""
    return before.is_at_cap and not run.is_at_cap and (run.resets_at or 0) <= now


def under_limits(run: Run) -> Run:
    """Makes the run's outcome, the pause of its queue and its next try agree with its limits."""
    if not (run.budget or run.continues_at or run.own_outcome or run.outcome == "over_budget"):
        return run
    own, takes_messages = run.outcome_of_work, run.is_listed and (run.asleep or not run.ending)
    is_held = run.is_at_cap and run.state not in ("working", "waiting") and own != "failed"
    return replace(
        run,
        outcome="over_budget" if is_held else own,
        own_outcome=own if is_held else None,
        queue_paused=run.queue_paused or (run.is_at_cap and run.queued > 0),
        continues_at=run.continues_at if own == "limited" and takes_messages else None,
    )


def check_under_cap(run: Run) -> None:
    if run.is_at_cap:
        raise Refusal("over_budget", run.run)
