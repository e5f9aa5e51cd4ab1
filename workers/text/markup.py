"""Writing Markdown so that no text breaks out of its place."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from etabli.protocol.text import fence_for

_PARSER = MarkdownIt("commonmark", {"html": False}).disable("inline")
# Markdown also takes a lone CR for the end of a line, and progress bars print many.
_LINE_END = re.compile(r"\r\n?|\n")
# The opening of a tag or of an image, outside of code. An address between < and > is a link.
_ACTIVE = re.compile(
    r"\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<(?:https?|mailto):[^\s<>]*>|(?P<active><(?=[A-Za-z/!?])|!(?=\[))",
    re.DOTALL,
)
# At the start of a line, a tag would open a block of HTML even inside a span of code.
_TAG_AT_START = re.compile(r"^[ \t>]*(?=<(?!https?:|mailto:)[A-Za-z/!?])")


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]#|~&]", r"\\\g<0>", text)


def code(text: str) -> str:
    text = _LINE_END.sub(" ", text)
    fence = fence_for(text, 1)
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in _LINE_END.split(text))


def contained(markdown: str) -> str:
    """Makes Markdown safe to embed: HTML is text, no image is fetched, and an open code block is closed."""
    lines = _LINE_END.split(markdown.strip())
    tokens = [token for token in _PARSER.parse("\n".join(lines) + "\n") if token.map]
    closing = _closing_fence(tokens[-1], lines) if tokens else []
    for token in tokens:
        if token.type == "inline" and token.map:
            span = slice(*token.map)
            lines[span] = _ACTIVE.sub(_defused, "\n".join(lines[span])).split("\n")
    in_code = {n for token in tokens if token.tag == "code" and token.map for n in range(*token.map)}
    lines = [line if n in in_code else _TAG_AT_START.sub(r"\g<0>\\", line) for n, line in enumerate(lines)]
    return "\n".join(lines + closing)


def _defused(found: re.Match[str]) -> str:
    return "\\" + found[0] if found["active"] else found[0]


def _closing_fence(last: Token, lines: list[str]) -> list[str]:
    start, end = last.map or (0, 0)
    if last.type != "fence" or end < len(lines) or last.content.count("\n") < end - start - 1:
        return []
    # In a list or a quote, the closing fence needs the same margin as the opening one.
    margin = lines[start].partition(last.markup)[0]
    return [re.sub(r"[^>\t]", " ", margin) + last.markup]
