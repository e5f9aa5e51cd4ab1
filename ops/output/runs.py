"""Where a run stands, and the command that would let it go on."""

from collections.abc import Iterator

from etabli.ops.output import holdups
from etabli.ops.output.refusals import with_remedy
from etabli.ops.output.terminal import inert, one_line
from etabli.protocol.run import Run


def state_of(run: Run) -> str:
    if run.stopping:
        return "stopping"
    if run.asleep:
        return "waiting for a place" if run.waits_since else "asleep"
    if run.setup and run.setup.status == "running" and not run.trouble:
        return "setting up"
    state = (run.trouble or run.state).replace("_", " ")
    if holdup := {"over_budget": "at its cap", "limited": "at a usage limit"}.get(run.outcome or ""):
        return f"{state}, {holdup}"
    if timers := run.timers:
        return f"{state}, {timers} timer{'s' if timers > 1 else ''}"
    return state


def outcome_of(run: Run) -> str:
    words = (
        "cannot wake" if run.obstacle else run.outcome,
        "paused" if run.queue_paused else None,
        "unread" if run.unread else None,
    )
    return ", ".join(filter(None, words)) or "-"


def next_steps(run: Run) -> Iterator[str]:
    """What stands between a run and more work, each with the command that helps."""
    if run.successor:
        yield f"It goes on as {run.successor}."
        return
    for brief in run.was_asking:
        yield f"It was asking: {one_line(brief)}"
    if run.obstacle:
        yield one_line(with_remedy(run.obstacle, run.run))
    elif run.archived:
        yield f"It is archived: etabli unarchive {run.run}"
    elif not run.is_stopped and (held := holdups.by_setup(run)):
        yield held
    elif not run.is_stopped and (held := holdups.by_outcome(run)):
        yield inert(held)
    elif run.was_cut and run.asleep:
        yield f"It was cut short: etabli continue {run.run}"
    elif run.is_stopped:
        yield f"To go on: etabli wake {run.run}"
    elif run.queue_paused:
        yield f"Its queue is paused: etabli queue {run.run} resume"
