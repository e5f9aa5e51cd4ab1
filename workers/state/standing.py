"""What a run's row in a list says of it: what it is doing, and how its last turn came out."""

from etabli.protocol.requests import Request
from etabli.protocol.run import Outcome
from etabli.protocol.setup import Setup, SetupStatus
from etabli.protocol.state import RunState, TurnResult
from etabli.protocol.thread import USAGE_LIMIT, Item, Notice, Text, patched_paths
from etabli.workers.state.lookup import find

_LINE_CHARS = 200
_SETUP_OUTCOMES: dict[SetupStatus, Outcome] = {"failed": "error", "cut": "interrupted", "not_agreed": "asked"}
# The notices that can be the last word of a turn.
_SPOKEN = ("api_error", "no_credentials", "output", "interrupted")


def subject_of(request: Request) -> str:
    """The path, the command or the question that a request is about."""
    if request.kind == "question" and isinstance(questions := request.input.get("questions"), list):
        subjects = [each.get("question") for each in questions if isinstance(each, dict)]
    elif request.tool == "Patch":
        return ", ".join(patched_paths(request.input))
    else:
        subjects = [
            request.input.get("message" if request.kind == "elicitation" else request.target or "plan")
        ]
    return " ".join(each for each in subjects if isinstance(each, str))


def brief_of(request: Request) -> str:
    return f"{request.tool}: {subject_of(request)}"[:_LINE_CHARS]


def outcome_of_setup(setup: Setup | None) -> Outcome | None:
    """None unless the setup waits for a person."""
    return _SETUP_OUTCOMES.get(setup.status) if setup else None


def activity_of(state: RunState) -> str:
    if state.requests:
        return brief_of(state.requests[0])
    if (setup := state.run.setup) and setup.is_under_way:
        return f"Setup: {setup.command or setup.step}"[:_LINE_CHARS]
    if state.tools_in_flight:
        tool = state.tools_in_flight[0]
        item = find(state.thread, tool.call)
        return f"{tool.tool}: {item.text}"[:_LINE_CHARS] if item and item.text else tool.tool
    return state.agents[0].description[:_LINE_CHARS] if state.agents else ""


def last_word(thread: list[Item]) -> Item | None:
    """The last item, passing over what hooks and attachments add after it."""
    spoken = (each for each in reversed(thread) if not isinstance(each, Notice) or each.code in _SPOKEN)
    return next(spoken, None)


def outcome_of(result: TurnResult, last: Item | None, *, has_expired_request: bool) -> Outcome:
    match result, last:
        case "interrupted", _:
            return "interrupted"
        case "error", Notice(subject=subject) if subject == USAGE_LIMIT:
            return "limited"
        case "error", _:
            return "error"
        case _ if has_expired_request:
            return "expired"
        case _, Text(text=text) if text.rstrip("*_ \n").endswith(("?", "\N{FULLWIDTH QUESTION MARK}")):
            return "asked"
    return "done"


def limit_resets_at(state: RunState) -> float | None:
    resets = (each.resets_at for each in state.rate_limits if each.status == "rejected")
    return max(filter(None, resets), default=None)
