"""The head of a skill, command or agent. It is often not valid YAML, and the CLI takes it all the same."""

import contextlib
import re
from pathlib import Path

_HEAD_CHARS = 256_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)


class FrontMatter:
    def __init__(self, file: Path) -> None:
        text = ""
        with contextlib.suppress(OSError):
            if file.is_file():
                with file.open(encoding="utf-8-sig", errors="replace") as opened:
                    text = opened.read(_HEAD_CHARS)
        front = _FRONT_MATTER.match(text)
        self._fields = front[1] if front else ""
        self.first_line = text[front.end() if front else 0 :].strip().partition("\n")[0].lstrip("# ")

    def field(self, key: str) -> str:
        """On one line. Empty if there is none."""
        value = re.search(
            rf"^[\"']?{key}[\"']? *: *[>|]?[-+]?(.*(?:\n[ \t-].*)*)", self._fields, re.MULTILINE
        )
        return " ".join(value[1].split()).strip("\"'") if value else ""
