"""The Responses API, for Codex."""

import itertools
import json
import secrets
from collections.abc import Iterator

from etabli.ops.scripted.apis.pacing import output_tokens, paced_text
from etabli.ops.scripted.script import Call, Json, Step

# The key of a call's input that holds all of it, for a tool that takes text in place of JSON.
FREE_TEXT = "free_text"


def _block(part: Json) -> Json:
    return {"type": "image"} if part["type"] == "input_image" else {"type": "text", "text": part["text"]}


def _sides(items: list[Json]) -> Iterator[tuple[str, list[Json]]]:
    for item in items:
        kind = item.get("type", "message")
        if kind == "message":
            yield item["role"], [_block(part) for part in item["content"]]
        elif kind.endswith("_call"):
            yield "assistant", []
        elif kind.endswith("_call_output"):
            yield "user", [{"type": "tool_result", "content": item["output"]}]


def as_messages(request: Json) -> Json:
    messages = [
        {"role": role, "content": [block for _, blocks in items for block in blocks]}
        for role, items in itertools.groupby(_sides(request["input"]), key=lambda side: side[0])
    ]
    # Codex's newer models are given their tools as an item of the input.
    tools = [tool for holder in (request, *request["input"]) for tool in holder.get("tools") or []]
    return request | {
        "messages": messages,
        "tools": [each for tool in tools for each in tool.get("tools", [tool])],
    }


def _call(call: Call) -> Json:
    item = {"call_id": f"call_{secrets.token_hex(12)}", "name": call.tool}
    if namespace := call.tool.rpartition(".")[0]:
        item |= {"namespace": namespace, "name": call.tool.rpartition(".")[2]}
    if FREE_TEXT in call.input:
        return item | {"type": "custom_tool_call", "input": call.input[FREE_TEXT]}
    return item | {"type": "function_call", "arguments": json.dumps(call.input)}


def _thought(text: str) -> Iterator[Json]:
    item = {"type": "reasoning", "id": f"rs_{secrets.token_hex(12)}"}
    yield {"type": "response.output_item.added", "item": item | {"summary": []}}
    yield {
        "type": "response.reasoning_summary_text.delta",
        "item_id": item["id"],
        "summary_index": 0,
        "delta": text,
    }
    yield {
        "type": "response.output_item.done",
        "item": item | {"summary": [{"type": "summary_text", "text": text}]},
    }


def _words(step: Step) -> Iterator[Json]:
    item = {"type": "message", "role": "assistant", "id": step.id or f"msg_{secrets.token_hex(12)}"}
    yield {"type": "response.output_item.added", "item": item | {"content": []}}
    pieces = []
    for piece in paced_text(step):
        pieces.append(piece)
        yield {"type": "response.output_text.delta", "item_id": item["id"], "delta": piece}
    content = [{"type": "output_text", "text": "".join(pieces)}]
    yield {"type": "response.output_item.done", "item": item | {"content": content}}


def events(step: Step, request: Json, tokens: int) -> Iterator[Json]:
    response = {"id": f"resp_{secrets.token_hex(12)}"}
    yield {"type": "response.created", "response": response}
    if step.think:
        yield from _thought(step.think)
    if step.text or step.stream:
        yield from _words(step)
    yield from ({"type": "response.output_item.done", "item": _call(call)} for call in step.calls)
    written = output_tokens(step)
    usage = {"input_tokens": tokens, "output_tokens": written, "total_tokens": tokens + written}
    yield {"type": "response.completed", "response": response | {"usage": usage | step.usage}}


def whole(step: Step, request: Json, tokens: int) -> Json:
    *earlier, last = events(step, request, tokens)
    output = [event["item"] for event in earlier if event["type"] == "response.output_item.done"]
    return dict(last["response"], output=output)
