"""The head of a skill, command or agent.

It is often not valid YAML, and the CLI takes it all the same, so no YAML parser can say what the CLI sees.
It is read by lines instead, and a line that is not plainly `key: value` is kept as a field with no key.
"""

import contextlib
import re
from pathlib import Path

_MOST_CHARS = 1_000_000
_OPENING = re.compile(r"---[\s\ufeff]*\n")
_CLOSING = re.compile(r"^---", re.MULTILINE)
_KEY = re.compile(r"""(["']?)([\w$][\w.$-]*)\1[ \t]*:(?:[ \t]+|$)(?:[>|][-+]?[ \t]*$)?""")
_CONTINUATION = re.compile(r"[ \t]|-(?:[ \t]|$)")


class FrontMatter:
    def __init__(self, file: Path) -> None:
        self.text = ""
        with contextlib.suppress(OSError):
            if file.is_file():
                with file.open(encoding="utf-8", errors="replace") as opened:
                    self.text = opened.read(_MOST_CHARS)
        self.is_cut = len(self.text) == _MOST_CHARS
        head, body = _split(self.text.lstrip("\ufeff"))
        # Key and value pairs in the file's order, repeats included. A value keeps its line breaks.
        self.fields = _fields(head)
        self.first_line = body.strip().partition("\n")[0].lstrip("# ")

    def field(self, key: str) -> str:
        """Returns the field's value on one line, or "" if there is no such field."""
        return " ".join(dict(self.fields).get(key, "").split()).strip("\"'")


def _split(text: str) -> tuple[str, str]:
    opening = _OPENING.match(text)
    rest = text[opening.end() :] if opening else ""
    # The CLI also takes dashes in the middle of a line for the end.
    end = closing.start() if (closing := _CLOSING.search(rest)) else rest.find("---")
    return ("", text) if end < 0 else (rest[:end], rest[end + len("---") :])


def _fields(head: str) -> list[tuple[str, str]]:
    fields: list[tuple[str, list[str]]] = []
    for line in head.split("\n"):
        if not line.strip(" \t") or (line if fields else line.lstrip(" \t")).startswith("#"):
            continue
        if key := _KEY.match(line):
            fields.append((key[2], [line[key.end() :]]))
        elif fields and (_CONTINUATION.match(line) or not fields[-1][0]):
            fields[-1][1].append(line)
        else:
            fields.append(("", [line]))
    return [(key, "\n".join(lines).strip("\n").rstrip()) for key, lines in fields]
