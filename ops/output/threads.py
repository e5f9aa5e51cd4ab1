"""A run's thread and its requests, as lines of text."""

import json
import shlex
from collections.abc import Iterator

from etabli.ops.output.alerts import not_stored
from etabli.ops.output.terminal import inert, one_line, visible
from etabli.protocol.call_lines import take_diff, task_lines
from etabli.protocol.requests import Request
from etabli.protocol.run import Ending
from etabli.protocol.thread import VERDICTS, Command, Decision, Item, Notice, Prompt, Text, Tool

_RESULT_LINES = 3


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
            yield one_line(f"  --option {shlex.quote(option.id)} ({option.decision}): {option.label}")
        offered = {"deny", *(option.decision for option in request.options)}
        choices = "|".join(each for each in VERDICTS if each in offered)
    else:
        choices = "allow|always|deny" if request.always else "allow|deny"
    yield f"  etabli answer {run} {request.id} {choices}"


def ending_lines(ending: Ending) -> Iterator[str]:
    step = f", at the step “{ending.step}”" if ending.step else ""
    yield inert(ending.cause) or f"Ended: {ending.reason}{step}"
    if ending.output:
        yield _indented(inert(ending.output))
