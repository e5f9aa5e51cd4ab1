"""What the command says of a run that is held up: by its cap, a usage limit, its setup, or other runs."""

import time
from collections.abc import Iterable

from etabli.ops.output.terminal import one_line
from etabli.protocol.limits import LIMIT_TRIES
from etabli.protocol.run import Run
from etabli.protocol.text import dollars


def _moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(at))


def spending(run: Run) -> str:
    guess = f", by a guess at the price of {', '.join(run.unpriced)}" if run.unpriced else ""
    return f"{dollars(run.spent)} spent of {dollars(run.budget or 0)}{guess}"


def at_cap(run: Run) -> str:
    raising = f"`etabli set {run.run} --budget USD` raises it"
    return f"The run has reached its spending cap ({spending(run)}); {raising}."


def at_limit(run: Run) -> str:
    reset = f"resets at {_moment(run.resets_at)}" if run.resets_at else "resets at an unknown time"
    if run.continues_at:
        way_on = f"it goes on by itself at {_moment(run.continues_at)}"
    elif run.limit_tries >= LIMIT_TRIES:
        way_on = f"it gave up after {LIMIT_TRIES} tries, and `etabli continue {run.run}` tries again"
    else:
        way_on = f"`etabli continue {run.run}` goes on"
    return f"The run has reached a usage limit, which {reset}; {way_on}."


def by_outcome(run: Run) -> str | None:
    return {"over_budget": at_cap, "limited": at_limit}.get(run.outcome or "", lambda _: None)(run)


def for_place(live: Iterable[Run]) -> str:
    if asking := [run.run for run in live if run.asking]:
        return f"This run waits for a place, held by runs that wait for your answer: {', '.join(asking)}."
    return "Every awake run is at work, so this one waits for a place."


def by_setup(run: Run, *, is_output_shown: bool = False) -> str | None:
    """Why the run's setup waits for the person, or None if it does not."""
    if not (setup := run.setup) or not setup.needs_person:
        return None
    command = f"etabli setup {run.run}"
    if setup.status == "not_agreed":
        return f"The setup command has changed; `etabli trust {run.run}` agrees to it, for `{command} retry`."
    cause = one_line(setup.reason.removesuffix(".")) or f"exit code {setup.exit_code}"
    what = "was cut short" if setup.status == "cut" else f"failed ({cause})"
    if is_output_shown:
        return f"The setup {what}, and messages wait; go on with `{command} retry`, `skip` or `mend`."
    return (
        f"The setup {what}, and messages wait; `{command}` shows its output, and takes retry, skip or mend."
    )
