"""A tool call put to a person, and their answer as the CLI takes it: from the SDK, or from a hook."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from etabli.protocol.commands import Answer
from etabli.protocol.state import Request
from etabli.workers.drivers.claude.live import grants
from etabli.workers.run.decisions import Settled
from etabli.workers.run.requests import Requests

Verdict = dict[str, Any]


async def verdict_on(request: Request, suggestions: Sequence[grants.Update], requests: Requests) -> Verdict:
    always = grants.applicable(suggestions) if request.kind == "permission" else []
    settled = await requests.ask(replace(request, always=grants.describe(always)))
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


def elicitation_result(settled: Settled) -> Verdict:
    request, answer, _ = settled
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
