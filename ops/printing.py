"""Runs and threads as a terminal shows them to people."""

import contextlib
import json
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import msgspec

from etabli.ops import holdups
from etabli.ops.errors import CommandError
from etabli.protocol.call_lines import take_diff, task_lines
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.agents import AgentOffer
from etabli.protocol.state import Alert, Ending, Request, Run
from etabli.protocol.text import without_colours
from etabli.protocol.thread import VERDICTS, Command, Decision, Item, Notice, Prompt, Text, Tool

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# These characters draw nothing, though Unicode classes them as letters or marks.
_BLANKS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_RESULT_LINES = 3
_ERASE_LINE = "\r\x1b[K"
# What lets a run that takes no message go on, by the code of its refusal.
_REMEDIES = {
    "run_ended": "`etabli wake {}` resumes it",
    "folder_missing": "`etabli wake {} --folder DIR` goes on elsewhere",
    "unknown_session": "`etabli wake {} --anew` goes on without it",
}


def _spelled(character: str) -> str:
    return f"<U+{ord(character):04X}>"


def inert(text: str) -> str:
    """Spells out control characters, so that the text cannot drive the terminal."""
    return _CONTROLS.sub(lambda found: _spelled(found[0]), without_colours(text).replace("\r\n", "\n"))


def visible(text: str, *, one_line: bool = False) -> str:
    """Spells out every character that could hide or reorder text. Use it for what a person approves."""
    kept = " " if one_line else " \n\t"
    return "".join(
        _spelled(each)
        if each not in kept and (unicodedata.category(each)[0] in "CZ" or _BLANKS.match(each))
        else each
        for each in text
    )


class _InertTerminal:
    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal

    def write(self, text: str) -> int:
        # A carriage return of ours is alone, or beside a newline.
        return self._terminal.write(re.sub(r"[^\r\n]+(?:\r+[^\r\n]+)*", lambda line: inert(line[0]), text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._terminal, name)


def distrust_all_text() -> None:
    """From another machine, even an id or a mode could hold what drives a terminal."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)).isatty() and not isinstance(stream, _InertTerminal):
            setattr(sys, name, _InertTerminal(stream))


def show_status(text: str) -> None:
    """On a terminal, a line that the next one replaces."""
    if sys.stderr.isatty():
        sys.stderr.buffer.write(f"{_ERASE_LINE}{visible(text, one_line=True)}".encode())
        sys.stderr.buffer.flush()


def print_json(value: object) -> None:
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=2)
    sys.stdout.buffer.write(f"{text}\n".encode())


def age(seconds: float) -> str:
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{int(seconds // size)} {unit}"
    return f"{max(0, int(seconds))} s"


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


def why_held(run: Run) -> str | None:
    """None unless the run's setup waits for the person."""
    if not (setup := run.setup) or not setup.needs_person:
        return None
    command = f"etabli setup {run.run}"
    if setup.status == "not_agreed":
        return f"The setup command has changed; `etabli trust {run.run}` agrees to it, for `{command} retry`."
    cause = visible(setup.reason.removesuffix("."), one_line=True) or f"exit code {setup.exit_code}"
    what = "was cut short" if setup.status == "cut" else f"failed ({cause})"
    return (
        f"The setup {what}, and messages wait; `{command}` shows its output, and takes retry, skip or mend."
    )


def next_steps(run: Run) -> Iterator[str]:
    """What stands between a run and more work, each with the command that helps."""
    if run.successor:
        yield f"It goes on as {run.successor}."
        return
    for brief in run.was_asking:
        yield f"It was asking: {visible(brief, one_line=True)}"
    if run.obstacle:
        yield visible(with_remedy(run.obstacle, run.run), one_line=True)
    elif run.archived:
        yield f"It is archived: etabli unarchive {run.run}"
    elif not run.is_stopped and (held := why_held(run)):
        yield held
    elif not run.is_stopped and (held := holdups.by_outcome(run)):
        yield inert(held)
    elif run.was_cut and run.asleep:
        yield f"It was cut short: etabli continue {run.run}"
    elif run.is_stopped:
        yield f"To go on: etabli wake {run.run}"
    elif run.queue_paused:
        yield f"Its queue is paused: etabli queue {run.run} resume"


def print_table(rows: list[list[str]], figure_columns: int = 0) -> None:
    """The last `figure_columns` columns are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * (len(widths) - figure_columns) + ">" * figure_columns
    template = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    for row in rows:
        print(inert(template.format(*row).rstrip()))


def add_column(table: list[list[str]], index: int, heading: str, cells: Iterable[str]) -> None:
    for row, cell in zip(table, [heading, *cells], strict=True):
        row.insert(index, cell)


def caveat_lines(holder: Run | AgentOffer) -> Iterator[str]:
    agent = holder.agent_title if isinstance(holder, Run) else holder.title
    for each in holder.caveats:
        if each.code == "may_not_ask":
            text = f"{agent} cannot be made to ask: it may run commands and change files unasked."
        else:
            text = f"{agent} asks before it acts, except for this: {each.subject.removesuffix('.')}."
        yield visible(text, one_line=True)


def tell_caveats(holder: Run | AgentOffer) -> None:
    for line in caveat_lines(holder):
        print(line, file=sys.stderr)


def _indented(text: str, prefix: str = "    ") -> str:
    return "\n".join(prefix + line for line in text.split("\n"))


def thread_lines(thread: list[Item], decisions: list[Decision]) -> Iterator[str]:
    decided: dict[str, list[str]] = {}
    for each in decisions:
        source = f", from {each.device}" if each.device else ""
        decided.setdefault(each.item, []).append(inert(f"    [{each.tool}: {each.answer}{source}]"))
    yield from decided.get("", ())
    for item in thread:
        text = inert(item.text).rstrip()
        match item:
            case Prompt() | Command():
                yield "\n" + _indented(text, "> ") + "\n"
            case Text():
                yield text
            case Tool() if not item.failed and (tasks := task_lines(item.tool, item.input)):
                yield f"* {item.tool}"
                yield from (f"    {inert(line)}" for line in tasks)
            case Tool():
                yield f"* {inert(item.tool)} {text}" + " (failed)" * (item.failed and not item.result)
                lines = inert(item.result or "").splitlines()
                yield from (f"    {line[:200]}" for line in lines[:_RESULT_LINES])
                if len(lines) > _RESULT_LINES:
                    yield f"    ... {len(lines) - _RESULT_LINES} more lines"
            case Notice(code="not_stored"):
                yield f"[{not_stored(item.subject)}]"
            case Notice():
                yield f"[{inert(item.subject)}: {text}]" if "hook" in item.code else f"[{text}]"
        yield from decided.get(item.id, ())


def request_lines(run: str, request: Request) -> Iterator[str]:
    if request.only_in_terminal:
        yield f"Request {request.id}: a dialog that only the terminal can answer\n  etabli attach {run}"
        return
    asker = "the MCP server " if request.kind == "elicitation" else ""
    yield f"Request {request.id}: {asker}{visible(request.tool)}"
    if request.crosses:
        yield "  It would reach a host." if request.crosses == "host" else "  It would leave the sandbox."
    if request.renewed:
        yield "  The file has changed since this was last asked."
    rest = dict(request.input)
    if request.target:
        yield _indented(visible(rest.pop(request.target)))
    if request.leads_to:
        yield f"  It follows a link, and would write {visible(request.leads_to)}"
    yield from (_indented(visible(line)) for line in take_diff(request.tool, rest))
    for key, value in rest.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
        yield _indented(visible(f"{key}: {text}"))
    for grant in request.always:
        yield f"  `always` grants the {grant.kind} {visible(grant.value)} ({grant.scope})"
    if request.kind == "question":
        choices = """allow --answers '{"QUESTION": "ANSWER"}'"""
    elif request.kind == "elicitation" and request.input["mode"] == "form":
        choices = """allow --answers '{"FIELD": "VALUE"}', or deny"""
    elif request.options:
        for option in request.options:
            yield visible(
                f"  --option {shlex.quote(option.id)} ({option.decision}): {option.label}", one_line=True
            )
        offered = {"deny", *(option.decision for option in request.options)}
        choices = "|".join(each for each in VERDICTS if each in offered)
    else:
        choices = "allow|always|deny" if request.always else "allow|deny"
    yield f"  etabli answer {run} {request.id} {choices}"


def not_stored(kept_in: str) -> str:
    kept = f" Its text is kept in {inert(kept_in)}." if kept_in else ""
    return f"The run has not stored part of this conversation; its disk may be full.{kept}"


def warning(alert: Alert | None) -> str | None:
    """Words an alert that tells of a loss. The other alerts are not printed."""
    match alert:
        case Alert("not_stored", kept_in):
            return not_stored(kept_in)
        case Alert("images_lost"):
            return "A queued message has lost its images, so the queue is paused."
        case Alert("forgotten"):
            return "The agent may not remember the start of this conversation: its transcript has a gap."
        case Alert("held_back", files):
            return f"A change to {inert(files)} is held back until you stop the run, resume it and agree."
        case Alert("effort_dropped", why):
            return f"The effort that you chose is not used: {inert(why)}."
        case Alert("settings_ignored", files):
            return (
                f"Claude Code ignores all of {inert(files)}, deny rules included; see `etabli doctor` there."
            )
    return None


def warn(alert: Alert | None) -> None:
    if text := warning(alert):
        print(text, file=sys.stderr)


def is_unknown_command(problem: Problem) -> bool:
    """No release has a code of its own for a command that it does not know."""
    return problem.code == "bad_message" and "at `$.type`" in problem.message


def error_lines(error: BaseException) -> Iterator[str]:
    """Scripts count on one line. A person who is asked for consent gets one more for each power."""
    if isinstance(error, Refusal) and is_unknown_command(error.problem):
        error = CommandError("The service is older than this command; run `etabli reload` first.")
    if not (isinstance(error, Refusal) and error.problem.powers and sys.stderr.isatty()):
        yield "etabli: " + visible(str(error), one_line=True)
        return
    powers = error.problem.details
    yield "etabli: " + visible(str(error).removesuffix(" " + "; ".join(powers)), one_line=True)
    for power in powers:
        yield "  " + visible(power.replace("\n", " ↵ "), one_line=True)


def ending_lines(ending: Ending) -> Iterator[str]:
    step = f", at the step “{ending.step}”" if ending.step else ""
    yield inert(ending.cause) or f"Ended: {ending.reason}{step}"
    if ending.output:
        yield _indented(inert(ending.output))
