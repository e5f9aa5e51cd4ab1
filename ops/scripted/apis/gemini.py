"""The `generateContent` API, for Gemini CLI."""

from collections.abc import Iterator

from etabli.ops.scripted.apis.pacing import output_tokens, paced_text
from etabli.ops.scripted.script import Json, Step


def _blocks(parts: list[Json]) -> Iterator[Json]:
    for part in parts:
        if "text" in part:
            yield {"type": "text", "text": part["text"]}
        elif "inlineData" in part:
            yield {"type": "image"}
        elif "functionResponse" in part:
            yield {"type": "tool_result", "content": part["functionResponse"]["response"]}


def as_messages(request: Json) -> Json:
    messages = [
        {"role": "assistant" if each["role"] == "model" else "user", "content": list(_blocks(each["parts"]))}
        for each in request["contents"]
    ]
    tools = [each for tool in request.get("tools", []) for each in tool.get("functionDeclarations", [])]
    return request | {"messages": messages, "tools": tools}


def _chunk(parts: list[Json], **fields: str) -> Json:
    return {"candidates": [{"content": {"role": "model", "parts": parts}, **fields}]}


def _last_chunk(parts: list[Json], step: Step, tokens: int) -> Json:
    written = output_tokens(step)
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": written, "totalTokenCount": tokens + written}
    return _chunk(parts, finishReason="STOP") | {"usageMetadata": usage | step.usage}


def events(step: Step, request: Json, tokens: int) -> Iterator[Json]:
    if step.think:
        yield _chunk([{"text": step.think, "thought": True}])
    if step.text or step.stream:
        yield from (_chunk([{"text": piece}]) for piece in paced_text(step))
    calls = [{"functionCall": {"name": call.tool, "args": call.input}} for call in step.calls]
    yield _last_chunk(calls, step, tokens)


def whole(step: Step, request: Json, tokens: int) -> Json:
    return _last_chunk([{"text": step.text or "Done."}], step, tokens)
