"""The rules of a run's queue. Its worker applies them while it is awake, and otherwise the supervisor."""

from collections.abc import Sequence

from etabli.protocol.limits import PROMPT_CHARS, QUEUED_CHARS, QUEUED_PROMPTS
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Queued

# When a terminal run ends, text that was typed and not sent is queued under an id that starts with this.
TYPED = "draft-"
# How many ids of accepted messages a run remembers, to recognise a retry. Retries come within moments.
ACCEPTED_KEPT = 2 * QUEUED_PROMPTS


def check_length(text: str) -> None:
    """For a message that we put together. One that a client sends is checked as it is decoded."""
    if len(text) > PROMPT_CHARS:
        raise Refusal("limit", f"a message holds {PROMPT_CHARS:,} characters at most")


def check_fits(queue: Sequence[Queued], prompt: Queued) -> None:
    """The message can be a new one, or a new text for one that is queued."""
    others = [each for each in queue if each.id != prompt.id]
    if len(others) >= QUEUED_PROMPTS and len(others) == len(queue):
        raise Refusal("limit", f"the queue holds {QUEUED_PROMPTS} messages at most")
    if not prompt.text.strip() and not prompt.images:
        raise Refusal("empty_message")
    if sum(len(each.text) for each in (*others, prompt)) > QUEUED_CHARS:
        raise Refusal("limit", f"the queue holds {QUEUED_CHARS:,} characters at most")


def still_waiting(queue: Sequence[Queued], id: str) -> Queued:
    prompt = next((each for each in queue if each.id == id), None)
    if prompt is None or prompt.sending:
        raise Refusal("already_sent", id)
    return prompt


def with_accepted(accepted: Sequence[str], id: str) -> tuple[str, ...]:
    return (*accepted, id)[-ACCEPTED_KEPT:]


def remembers_all_since(accepted: tuple[str, ...], id: str | None) -> bool:
    """Whether `accepted` still has every id that came after `id`. Once full, it drops its oldest."""
    return len(accepted) < ACCEPTED_KEPT or id in accepted
