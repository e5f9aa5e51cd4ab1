"""How a message names the files that were attached to it: in its text, which any agent can read."""

import re
from collections.abc import Iterable

ATTACHED_FILE = "Attached file: "
_LINES = re.compile(rf"^{ATTACHED_FILE}/.*/attachments/[0-9a-f-]{{36}}/(.+)$", re.MULTILINE)


def with_files(text: str, paths: Iterable[object]) -> str:
    lines = "\n".join(f"{ATTACHED_FILE}{path}" for path in paths)
    return "\n\n".join(filter(str.strip, (text, lines))) if lines else text


def without_paths(text: str) -> str:
    """The person's own words or, if there are none, the names of the files."""
    return _LINES.sub("", text).strip() or ", ".join(_LINES.findall(text))


def abridged(text: str, chars: int) -> str:
    """Cuts the text at `chars`, but keeps the lines that name attached files."""
    rest = text[chars:]
    if not _LINES.sub("", text)[chars:].strip():
        return text
    return "\n".join((text[:chars], *(line[0] for line in _LINES.finditer(rest))))
