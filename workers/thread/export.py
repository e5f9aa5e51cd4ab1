"""A thread as a Markdown document."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import without_colours
from etabli.protocol.thread import Command, Image, Item, Notice, Prompt, Text, Thinking, Tool
from etabli.workers.thread import facts
from etabli.workers.thread.items import target_key
from etabli.workers.thread.tracks import find_track
from etabli.workers.thread.transcript import open_transcript

_AGENT_TOOLS = ("Agent", "Task")


def export(path: Path) -> Iterator[str]:
    """Its blocks, each of which ends with a blank line."""
    with open_transcript(path) as transcript:
        title, whole = facts.title(transcript), transcript.whole()
    yield f"# {_escaped(title or whole.session)}\n\n"
    yield f"Session {_code(whole.session)}" + (f", in {_code(whole.cwd)}" if whole.cwd else "") + "\n\n"
    speaker = None
    for item in whole.thread:
        now = "You" if isinstance(item, Prompt | Command) else "Claude"
        if now == "You" or (now != speaker and not isinstance(item, Notice)):
            speaker = now
            yield f"## {speaker}\n\n"
        yield from (f"{block}\n\n" for block in _blocks(item))
        if isinstance(item, Tool) and item.tool in _AGENT_TOOLS and (track := _track(path, item.id)):
            yield f"{_quoted(track)}\n\n"


def _track(session: Path, call: str) -> str:
    try:
        with open_transcript(*find_track(session, call)) as transcript:
            thread = transcript.whole().thread
    except Refusal:
        return ""
    # Its first item is the call's prompt, which stands just above.
    return "\n\n".join(block for item in thread[1:] for block in _blocks(item))


def _blocks(item: Item) -> Iterator[str]:
    match item:
        case Prompt():
            yield from map(_image, item.images)
            yield _quoted(_escaped(item.text).replace("\n", "  \n"))
        case Command():
            yield _fenced(item.text)
        case Text():
            yield item.text.strip()
        case Thinking():
            yield _quoted(f"*Reasoning*\n\n{item.text.strip()}")
        case Tool():
            yield from _tool(item)
        case Notice(code="hook" | "hook_failed"):
            yield f"*Hook {_escaped(item.subject)}*\n\n{_fenced(item.text)}"
        case Notice(code="attachment"):
            yield f"*Attached:* {_code(item.subject)}"
        case Notice(code="compacted"):
            yield f"---\n\n*{item.text}*"
        case Notice():
            yield _fenced(item.text)


def _tool(call: Tool) -> Iterator[str]:
    yield f"**{_escaped(call.tool)}**" + (" (failed)" if call.failed else "")
    rest = dict(call.input)
    if key := target_key(rest):
        yield _fenced(rest.pop(key), "sh" if key == "command" else "")
    if rest:
        yield _fenced(json.dumps(rest, indent=2, ensure_ascii=False), "json")
    if call.result:
        yield _fenced(call.result)
    yield from map(_image, call.images)


def _image(image: Image) -> str:
    return f"*Image: {_escaped(image.media_type)}, {image.bytes:,} bytes*"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]#|~&]", r"\\\g<0>", text)


def _fence_for(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    fence = _fence_for(text, 1)
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"


def _fenced(text: str, language: str = "") -> str:
    fence = _fence_for(text, 3)
    return f"{fence}{language}\n{without_colours(text).rstrip()}\n{fence}"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
