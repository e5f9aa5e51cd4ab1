"""Errors as the command prints them, each with its remedy."""

import contextlib
import sys
from collections.abc import Iterator

from etabli.ops.errors import CommandError
from etabli.ops.output.terminal import one_line
from etabli.protocol.refusals import Problem, Refusal

# For each refusal that keeps a run from waking, the command that gets past it.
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
    """Adds the remedy to a refusal. Put it around any command that may wake the run."""
    try:
        yield
    except Refusal as refusal:
        if refusal.problem.code in _REMEDIES:
            raise CommandError(with_remedy(refusal.problem, run)) from refusal
        raise


def is_unknown_command(problem: Problem) -> bool:
    """A service refuses an unknown command as `bad_message`, so only the sentence tells it apart."""
    return problem.code == "bad_message" and "at `$.type`" in problem.message


def error_lines(error: BaseException) -> Iterator[str]:
    """One line, which scripts rely on. On a terminal, a request for consent also lists what it covers, one
    item to a line."""
    if isinstance(error, Refusal) and is_unknown_command(error.problem):
        error = CommandError("The service is older than this command; run `etabli reload` first.")
    if not (isinstance(error, Refusal) and error.problem.powers and sys.stderr.isatty()):
        yield "etabli: " + one_line(str(error))
        return
    powers = error.problem.details
    yield "etabli: " + one_line(str(error).removesuffix(" " + "; ".join(powers)))
    for power in powers:
        yield "  " + one_line(power.replace("\n", " ↵ "))
