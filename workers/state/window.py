"""How much of a thread is sent at once: its last items, with their long texts cut."""

from typing import Any

from msgspec.structs import replace

from etabli.protocol.limits import TOOL_TEXT_CHARS, WINDOW_CHARS, WINDOW_ITEMS
from etabli.protocol.state import RunState
from etabli.protocol.thread import Item, Tool, Window

# A model can nest an input deeper than Python can follow.
_DEEPEST = 100


def _clip_strings(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return value[:TOOL_TEXT_CHARS]
    if isinstance(value, dict | list) and depth == _DEEPEST:
        return "…"
    if isinstance(value, dict):
        return {key: _clip_strings(member, depth + 1) for key, member in value.items()}
    if isinstance(value, list):
        return [_clip_strings(member, depth + 1) for member in value]
    return value


def clip_result(fields: dict[str, Any]) -> dict[str, Any]:
    if len(fields["replaced"] or "") > TOOL_TEXT_CHARS:
        fields = fields | {"replaced": None}
    result = fields["result"] or ""
    too_long = len(result) > TOOL_TEXT_CHARS
    return fields | {"result": result[:TOOL_TEXT_CHARS], "result_clipped": True} if too_long else fields


def clip(item: Item) -> Item:
    """Cuts a tool's long texts. The whole of them stays in the transcript."""
    if not isinstance(item, Tool):
        return item
    input = _clip_strings(item.input)
    result = clip_result({"result": item.result, "replaced": item.replaced})
    return replace(
        item, text=item.text[:TOOL_TEXT_CHARS], input=input, input_clipped=input != item.input, **result
    )


def weight(item: Item) -> int:
    if isinstance(item, Tool):
        return sum(len(str(value or "")) for value in (item.result, item.replaced, *item.input.values()))
    return len(item.text)


def window_start(items: list[Item]) -> int:
    """The index at which the last window starts. It always has the last item, however long that is."""
    start, chars = len(items), 0
    while start > 0 and len(items) - start < WINDOW_ITEMS and chars < WINDOW_CHARS:
        start -= 1
        chars += weight(items[start])
    return start


def last_window(state: RunState) -> Window:
    start = window_start(state.thread)
    return Window(
        state.thread[start:], state.earlier or start > 0, decisions=state.decisions, turns=state.turns
    )


def snapshot(state: RunState) -> RunState:
    """The state as a client first gets it."""
    window = last_window(state)
    return replace(state, thread=window.thread, earlier=window.earlier)
