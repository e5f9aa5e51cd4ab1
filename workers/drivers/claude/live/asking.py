"""Puts a tool call or an MCP server's form to a person, and spells their answer as the CLI takes it."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from etabli.protocol.commands import Answer
from etabli.protocol.requests import Request
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.live import grants
from etabli.workers.drivers.claude.transcript.items import target_key
from etabli.workers.run.driver import Host
from etabli.workers.run.requests import Requests
from etabli.workers.run.written_file import WRITERS

Verdict = dict[str, Any]

_KINDS: dict[str, Literal["question", "plan"]] = {"AskUserQuestion": "question", "ExitPlanMode": "plan"}


class Elicitation(msgspec.Struct, omit_defaults=True):
    """What an MCP server asks of the person: to fill in a form, or to visit an address."""

    mcp_server_name: Any = None
    mode: Any = None
    title: Any = None
    message: Any = None
    requested_schema: Any = None
    url: Any = None


def request_for(tool: str, input: dict[str, Any], **fields: Any) -> Request:
    """The request gets its id and its times when it is put to a person."""
    kind = _KINDS.get(tool) or "permission"
    request = Request(
        id="",
        kind=kind,
        tool=well_formed(tool),
        input=well_formed(input),
        target=target_key(input),
        modes=("default", "auto", "acceptEdits") if kind == "plan" else (),
        asked_at=0,
        expires_at=0,
    )
    return replace(request, **fields)


async def verdict_on(request: Request, suggestions: Sequence[grants.Update], requests: Requests) -> Verdict:
    always = grants.applicable(suggestions) if request.kind == "permission" else []
    settled = await requests.ask(replace(request, always=grants.describe(always)), WRITERS.get(request.tool))
    requests.decisions.record(settled)
    answer = settled.answer
    if answer is None or answer.decision == "deny":
        return {"behavior": "deny", "message": requests.denial(answer)}
    if answer.decision == "always":
        return {"behavior": "allow", "updatedPermissions": always}
    if request.kind == "question":
        return {"behavior": "allow", "updatedInput": _with_answers(request.input, answer)}
    if request.kind == "plan":
        next_mode = {"type": "setMode", "mode": answer.mode or "default", "destination": "session"}
        # From a hook, the CLI ignores an approval that comes without the input.
        return {"behavior": "allow", "updatedInput": request.input, "updatedPermissions": [next_mode]}
    return {"behavior": "allow"}


async def verdict_on_form(asked: Elicitation, host: Host) -> Verdict:
    shown = {"mode": "form"} | msgspec.to_builtins(replace(asked, mcp_server_name=None))
    # The form belongs to the call that it interrupts, unless there is any doubt which that is.
    calls = [tool.call for tool in host.live.state.tools_in_flight if tool.tool.startswith("mcp__")]
    call = calls[0] if len(calls) == 1 else None
    request = request_for(str(asked.mcp_server_name), shown, kind="elicitation", modes=(), call=call)
    settled = await host.requests.ask(request)
    host.requests.decisions.record(settled)
    answer = settled.answer
    if answer is None or answer.decision == "deny":
        return {"action": "decline" if answer else "cancel"}
    if request.input["mode"] == "url":
        return {"action": "accept"}
    return {"action": "accept", "content": answer.answers or {}}


def _with_answers(input: dict[str, Any], answer: Answer) -> dict[str, Any]:
    options = {question["question"]: question["options"] for question in input["questions"]}
    answers, annotations = {}, {}
    for asked, given in (answer.answers or {}).items():
        answers[asked] = ", ".join(given) if isinstance(given, list) else str(given)
        for option in options[asked]:
            if option["label"] == answers[asked] and option.get("preview"):
                annotations[asked] = {"preview": option["preview"]}
    return input | {"answers": answers, "annotations": annotations}
