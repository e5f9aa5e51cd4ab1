"""What a session is called until someone names it."""

from collections.abc import Iterable

from etabli.protocol.attached import without_paths
from etabli.protocol.refusals import Refusal
from etabli.protocol.thread import Command, Prompt
from etabli.workers.text.markdown import without_marks

_TITLE_CHARS = 120


def as_title(text: str) -> str:
    words = " ".join(text[: 10 * _TITLE_CHARS].split())
    return words if len(words) <= _TITLE_CHARS else words[: _TITLE_CHARS - 1].rstrip() + "…"


def checked_name(title: str) -> str:
    if not (name := as_title(title)):
        raise Refusal("not_renamed", "the name is empty")
    return name


def as_preview(markdown: str) -> str:
    start = markdown[: 10 * _TITLE_CHARS]
    return as_title(without_marks(start)) or as_title(start)


def first_words(items: Iterable[object]) -> str:
    """Makes a title of the first prompt or, if there is none, of the first command."""
    command = ""
    for item in items:
        if isinstance(item, Prompt) and item.text.strip():
            return as_preview(without_paths(item.text))
        if isinstance(item, Command):
            command = command or as_title(item.text)
    return command
