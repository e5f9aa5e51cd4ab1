"""Reads an agent's configuration, which may be missing, damaged, or no file at all."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from etabli.protocol.limits import KIB
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.links import differs_by_process
from etabli.workers.text.json_fields import Json

_MOST_BYTES = 4096 * KIB
# A string is matched first, so that what looks like a comment or a last comma inside it stays.
_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])", re.DOTALL)
# Parsers differ on whether a lone CR ends a comment, so an agent could find a setting that we do not.
_ODD_LINE_END = re.compile(r"\r(?!\n)")


def home_in(env: Mapping[str, str]) -> Path:
    return Path(env.get("HOME") or Path.home())


def is_there(path: Path) -> bool:
    """Whether the agent may find something at this path, even if we do not."""
    return os.path.lexists(path) or differs_by_process(path)


def read_text(file: Path) -> str | None:
    """None unless it is a regular file, of a sane size, which the agent would read as we do."""
    try:
        if differs_by_process(file) or not file.is_file() or file.stat().st_size > _MOST_BYTES:
            return None
        return file.read_bytes().decode("utf-8-sig", "surrogateescape")
    except (OSError, ValueError):
        return None


def read_settings(file: Path) -> Json | None:
    """TOML or JSON, by the file's name. Empty if there is no such file, and None if it cannot be read."""
    if not is_there(file):
        return {}
    text = read_text(file)
    return None if text is None else _parsed(text, is_toml=file.suffix == ".toml")


def settings_in(env: Mapping[str, str], variable: str) -> Json:
    if (settings := _parsed(env.get(variable, ""), is_toml=False)) is None:
        raise Refusal("bad_settings", f"{variable} is not a JSON object")
    return settings


def _parsed(text: str, *, is_toml: bool) -> Json | None:
    """JSON may have comments, and a comma after its last member."""
    try:
        if is_toml:
            return tomllib.loads(text)
        if any(_ODD_LINE_END.match(text, found.end()) for found in _COMMENT.finditer(text) if not found[1]):
            return None
        bare = _LAST_COMMA.sub(r"\1", _COMMENT.sub(lambda found: found[1] or " ", text))
        value = json.loads(bare.strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def overlaid(base: Json, over: Json) -> Json:
    """Tables are merged at any depth, and any other value is replaced."""
    tables = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: overlaid(base[key], over[key]) for key in tables}


def as_toml(value: object) -> str:
    """On one line. JSON's strings, numbers and booleans are TOML's too."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(key)} = {as_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
