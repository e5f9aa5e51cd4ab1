"""Small functions that clean, decode and format text from any source."""

import re
from typing import Any

import msgspec
import webencodings

_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_MENTION = re.compile(r"(?<!\w)@(?=\S)")
_WORD_JOINER = "\u2060"
_COMMAND_CHARS = 200
# Two decimals would show an amount between these as $0.00 or $0.01, so it gets up to six.
_LEAST_DOLLARS, _TINY_DOLLARS = 0.000001, 0.01


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Reads a person's file as UTF-8, or as its byte order mark says. `errors` is as for `decode`."""
    return str(webencodings.decode(data, "utf-8", errors=errors)[0])


def dollars(amount: float) -> str:
    return f"${amount:.6f}".rstrip("0") if _LEAST_DOLLARS <= amount < _TINY_DOLLARS else f"${amount:,.2f}"


def last_line(output: str) -> str:
    """Where a program that has failed usually says why."""
    return output.strip().rpartition("\n")[2]


def without_colours(text: str) -> str:
    return _COLOURS.sub("", text)


def without_mentions(text: str) -> str:
    """Disarms each `@path` in a program's output. Claude Code would attach that file, though the person never
    asked for it."""
    return _MENTION.sub(f"{_WORD_JOINER}@", text)


def fence_for(text: str, least: int = 3) -> str:
    """A Markdown fence that is longer than any run of backticks in the text, so the text cannot close it."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def fenced(text: str, language: str = "") -> str:
    text = without_colours(text).rstrip()
    return f"{fence_for(text)}{language}\n{text}\n{fence_for(text)}"


def as_typed(arguments: list[str]) -> str:
    """A process's command line, short, and with each absolute path cut to its last name."""
    words = (each.rpartition("/")[2] or each if each.startswith("/") else each for each in arguments)
    return str(well_formed(" ".join(" ".join(words).split())[:_COMMAND_CHARS]))


def well_formed(value: Any) -> Any:
    """Replaces each lone surrogate, such as half an emoji, throughout a JSON value. JSON can spell one, but
    UTF-8 cannot encode it."""
    try:
        msgspec.json.encode(value)  # Far faster than walking it, and nearly every value is well formed.
    except (UnicodeEncodeError, TypeError):
        return _mended(value)
    return value


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_mended(key): _mended(member) for key, member in value.items()}
    return [_mended(member) for member in value] if isinstance(value, list | tuple) else value
