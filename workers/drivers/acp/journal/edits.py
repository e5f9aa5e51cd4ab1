"""The changes to files that a call tells of."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from etabli.protocol.thread import Tool


class Edit(NamedTuple):
    path: str
    # The text that was replaced, and its replacement. None where that side has no file.
    old: str | None
    new: str | None
    # False if the call does not say what the file held.
    tells_old: bool = True
    moved_to: str | None = None


def edits_of(call: Tool) -> Iterator[Edit]:
    """Nothing, unless the call has succeeded."""
    if call.result is None or call.failed:
        return
    given = call.input
    path = _text(given, "file_path")
    if call.tool == "Write" and path:
        yield Edit(path, call.replaced, _text(given, "content") or "", tells_old=call.replaced is not None)
    elif call.tool == "Edit" and path:
        old, new = _text(given, "old_string"), _text(given, "new_string")
        yield Edit(path, old or "", new or "", tells_old=old is not None)
    elif call.tool == "Patch" and isinstance(files := given.get("files"), list):
        for file in files:
            if path := _text(file, "path"):
                yield Edit(path, _text(file, "old"), _text(file, "new"), moved_to=_text(file, "moved_to"))


def _text(members: Any, key: str) -> str | None:
    value = members.get(key) if isinstance(members, dict) else None
    return value if isinstance(value, str) else None
