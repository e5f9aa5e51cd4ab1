"""A project's settings as they are shown for consent: whole, but for their secrets."""

import json
import re
import shlex
from typing import Any

_FILE_CHARS_SHOWN = 400
_SECRET_NAME = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)
# No path, address, command or `${VARIABLE}` has this form, so masking it hides nothing that needs review.
_SECRET_VALUE = re.compile(r"((?:Bearer |Basic )?[\w-]{4})[\w.+=-]{12,}", re.ASCII)
_PASSWORD_IN_ADDRESS = re.compile(r"\A([\w+]+://[\w.%-]*:)[\w.%-]+@", re.ASCII)


def as_program(entry: Any) -> str:
    """Shows a command line and then its other settings, since a variable or an address can matter more."""
    if not isinstance(entry, dict):
        return as_text(entry)
    rest = {key: masked(key, value) for key, value in entry.items() if key not in ("timeout", "padding")}
    if not (isinstance(rest.get("command"), str) and isinstance(rest.get("args", []), list)):
        return as_text(rest)
    line = " ".join([rest.pop("command"), *(shlex.quote(as_text(each)) for each in rest.pop("args", []))])
    if rest.get("type") in ("command", "stdio"):
        del rest["type"]
    rest = {key: value for key, value in rest.items() if value != {}}
    return f"{line}\n{as_text(rest)}" if rest else line


def masked(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: masked(key, each) if isinstance(each, str) else each for key, each in value.items()}
    secret = isinstance(value, str) and _SECRET_NAME.search(name) and _SECRET_VALUE.fullmatch(value)
    if secret:
        return f"{secret[1]}…"
    return _PASSWORD_IN_ADDRESS.sub(r"\1…@", value) if isinstance(value, str) else value


def as_excerpt(text: str) -> str:
    """The start of a file that is too long to show whole."""
    return text[:_FILE_CHARS_SHOWN] + "…" * (len(text) > _FILE_CHARS_SHOWN)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
