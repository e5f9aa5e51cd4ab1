"""The Messages API, for Claude Code and OpenCode."""

import json
import secrets
from collections.abc import Iterable, Iterator

from etabli.ops.scripted.apis.pacing import output_tokens, paced_text
from etabli.ops.scripted.script import Json, Step


def as_messages(request: Json) -> Json:
    return request


def _message(step: Step, request: Json, tokens: int) -> Json:
    return {
        "id": step.id or f"msg_{secrets.token_hex(12)}",
        "type": "message",
        "role": "assistant",
        "model": request.get("model"),
        "content": [],
        "stop_reason": None,
        "usage": {"input_tokens": tokens, "output_tokens": 1},
    }


def _blocks(step: Step) -> Iterator[tuple[Json, Iterable[Json]]]:
    if step.think:
        thought: list[Json] = [{"type": "thinking_delta", "thinking": step.think}]
        thought.append({"type": "signature_delta", "signature": "c2NyaXB0ZWQ="})
        yield {"type": "thinking", "thinking": "", "signature": ""}, thought
    if step.text or step.stream:
        deltas = ({"type": "text_delta", "text": piece} for piece in paced_text(step))
        yield {"type": "text", "text": ""}, deltas
    for call in step.calls:
        block = {"type": "tool_use", "id": f"toolu_{secrets.token_hex(12)}", "name": call.tool, "input": {}}
        yield block, [{"type": "input_json_delta", "partial_json": json.dumps(call.input)}]


def events(step: Step, request: Json, tokens: int) -> Iterator[Json]:
    yield {"type": "message_start", "message": _message(step, request, tokens)}
    for index, (block, deltas) in enumerate(_blocks(step)):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": step.stop_reason or ("tool_use" if step.calls else "end_turn")}
    yield {
        "type": "message_delta",
        "delta": stop,
        "usage": {"output_tokens": output_tokens(step)} | step.usage,
    }
    yield {"type": "message_stop"}


def whole(step: Step, request: Json, tokens: int) -> Json:
    content = [{"type": "text", "text": step.text or "Done."}]
    return _message(step, request, tokens) | {"content": content, "stop_reason": "end_turn"}


def limit_headers(resets_at: int) -> dict[str, str]:
    overall = {"status": "rejected", "reset": str(resets_at)}
    window = {f"5h-{name}": value for name, value in (overall | {"utilization": "1"}).items()}
    headers = overall | window | {"representative-claim": "five_hour"}
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in headers.items()}
