"""What the scripted model says next. It keeps no state: all it needs is in the request.

A prompt can carry its own script, as `SCRIPT` and a JSON list with one step for each model request
of its turn. Its calls name Claude Code's tools or the agent's own. Past the last step, the model
repeats the tools' results. With no script, it echoes the prompt.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

Json = dict[str, Any]

_SCRIPT = re.compile(r"SCRIPT (?=\[)")
_STEER = re.compile(r"The user sent a new message while you were working:\n(.*)\n\nThis is how .*", re.DOTALL)
_FOLDER = re.compile(r"(?:[Ww]orking directory: |<cwd>|Workspace Directories:\*\*\s+- )(/[^\n<]*)")
# What agents add to a person's message.
_ADDED = (
    "<system-reminder>",
    "[Image",
    "<image",
    "</image>",
    "<environment_context>",
    "<turn_aborted>",
    "<session_context>",
)


class Call(msgspec.Struct):
    tool: str
    input: Json


class Step(msgspec.Struct):
    think: str = ""
    text: str = ""
    # One call, or several in parallel.
    tool: str = ""
    input: Json = {}
    tools: list[Call] = []
    # This many numbered deltas in place of `text`, each with the time at which it was sent.
    stream: int = 0
    # Deltas a second. At 0, `text` comes in one piece and `stream` flat out.
    rate: float = 0
    # Seconds before the first byte.
    sleep: float = 0
    # An HTTP error in place of an answer, every time.
    status: int = 0
    # Fails with a usage limit that resets in this many seconds, which can be negative. See `as_subscriber`.
    limit: float | None = None
    # The message's id, as a gateway that makes its own would give it.
    id: str = ""
    # More fields of the final usage, and more headers of the response.
    usage: Json = {}
    headers: dict[str, str] = {}
    # In place of the usual `end_turn` or `tool_use`.
    stop_reason: str = ""

    @property
    def calls(self) -> list[Call]:
        return [Call(self.tool, self.input)] if self.tool else self.tools


@dataclass
class Turn:
    """The present turn, as a request shows it."""

    prompt: str = ""
    images: int = 0
    steps_taken: int = 0
    results: list[Json] = field(default_factory=list)
    folder: str = ""


def _blocks(content: str | list[Json] | None) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def read_turn(request: Json) -> Turn:
    turn = Turn()
    everything = [request.get("system"), *(message["content"] for message in request["messages"])]
    texts = [block.get("text", "") for content in everything for block in _blocks(content)]
    turn.folder = next((found[1] for text in texts if (found := _FOLDER.search(text))), "")
    for message in reversed(request["messages"]):
        blocks = _blocks(message["content"])
        if message["role"] == "assistant":
            turn.steps_taken += 1
        if message["role"] != "user":
            continue
        results = [block for block in blocks if block["type"] == "tool_result"]
        if not turn.steps_taken:
            turn.results += results
        texts = [block["text"] for block in blocks if block["type"] == "text"]
        typed = [text for text in texts if not text.lstrip().startswith(_ADDED)]
        # After an interrupt, the next prompt shares a message with the results that were cut short.
        if typed and (not results or not turn.steps_taken or _SCRIPT.search(typed[-1])):
            turn.prompt = _STEER.sub(r"\1", typed[-1]).rstrip()
            turn.images = sum(block["type"] == "image" for block in blocks)
            break
    return turn


def has_script(turn: Turn) -> bool:
    return _SCRIPT.search(turn.prompt) is not None


def follow_script(turn: Turn) -> Step:
    if marker := _SCRIPT.search(turn.prompt):
        try:
            steps = msgspec.convert(json.JSONDecoder().raw_decode(turn.prompt, marker.end())[0], list[Step])
        except ValueError as error:
            return Step(text=f"The script is unreadable: {error}")
        if turn.steps_taken < len(steps):
            return steps[turn.steps_taken]
    if turn.steps_taken:
        contents = [result.get("content") for result in turn.results]
        return Step(text=f"RESULT {json.dumps(contents, ensure_ascii=False)[:2000]}")
    return Step(text=f"echo: {turn.prompt[-200:]}" + (f" [{turn.images} images]" if turn.images else ""))
