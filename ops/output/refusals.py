"""Errors as the command prints them, each with its remedy."""

import contextlib
import sys
from collections.abc import Iterator

from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line
from etabli.protocol.refusals import Problem, Refusal

# What lets a run that takes no message go on, by the code of its refusal.
_REMEDIES = {
    "run_ended": "`etabli wake {}` resumes it",
    "folder_missing": "`etabli wake {} --folder DIR` goes on elsewhere",
    "unknown_session": "`etabli wake {} --anew` goes on without it",
}


def with_remedy(problem: Problem, run: str) -> str:
    if problem.code not in _REMEDIES or problem.details:
        return problem.message
    return f"{problem.message.removesuffix('.')}; {_REMEDIES[problem.code].format(run)}."


@contextlib.contextmanager
def telling_remedy(run: str) -> Iterator[None]:
    """For a command that wakes the run."""
    try:
        yield
    except Refusal as refusal:
        if refusal.problem.code in _REMEDIES:
            raise CommandError(with_remedy(refusal.problem, run)) from refusal
        raise


def is_unknown_command(problem: Problem) -> bool:
    """No release has a code of its own for a command that it does not know."""
    return problem.code == "bad_message" and "at `$.type`" in problem.message


def error_lines(error: BaseException) -> Iterator[str]:
    """Scripts count on one line. A person who is asked for consent gets one more for each power."""
    if isinstance(error, Refusal) and is_unknown_command(error.problem):
        error = CommandError("The service is older than this command; run `etabli reload` first.")
    if not (isinstance(error, Refusal) and error.problem.powers and sys.stderr.isatty()):
        yield "etabli: " + one_line(str(error))
        return
    powers = error.problem.details
    yield "etabli: " + one_line(str(error).removesuffix(" " + "; ".join(powers)))
    for power in powers:
        yield "  " + one_line(power.replace("\n", " ↵ "))
