"""How much of an item a search can find, whichever agent's it is."""

from collections.abc import Iterator

from etabli.protocol.limits import SEARCHED_INPUT_CHARS, SEARCHED_LOG_END_CHARS, SEARCHED_RESULT_CHARS
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Item, Tool
from etabli.workers.drivers.stored import Passage

# This marks what was left out. It is ASCII, which is much faster to index.
GAP = "\n[...]\n"


def passage_of(item: Item) -> Passage:
    """The text of an item that a search can find. For a tool call this is its input, without its result."""
    if isinstance(item, Tool):
        # A plan is prose that the person read, where other inputs are mostly code.
        most = None if item.tool == "ExitPlanMode" else SEARCHED_INPUT_CHARS
        return Passage(item.id, "tool", "\n".join([text[:most] for text in _strings_in(item.input)]))
    return Passage(item.id, str(item.__struct_config__.tag), without_colours(item.text))


def both_ends(result: str, *, has_failed: bool) -> str:
    """Keeps the start and the end of a long result, since a build or a test run concludes at its end."""
    start = result[:SEARCHED_RESULT_CHARS]
    end_chars = SEARCHED_LOG_END_CHARS if has_failed else SEARCHED_RESULT_CHARS
    return result if len(result) <= len(start) + end_chars else start + GAP + result[-end_chars:]


def _strings_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            waiting += reversed(value.values())
        elif isinstance(value, list):
            waiting += reversed(value)
