"""Recognises the sandbox's placeholders, which are not the agent's changes.

While a sandboxed command runs, the sandbox puts an empty read-only file at each missing path that the command
must not create.
"""

import contextlib
import stat
from collections.abc import Iterable
from pathlib import Path


def is_placeholder(file: Path) -> bool:
    with contextlib.suppress(OSError):
        status = file.lstat()
        return stat.S_ISREG(status.st_mode) and not status.st_size and not status.st_mode & 0o222
    return False


def without_placeholders(root: Path, status_lines: Iterable[str]) -> list[str]:
    return [
        line
        for line in status_lines
        if not (line[:2] in ("??", "!!") and "/." in f"/{line[3:]}" and is_placeholder(root / line[3:]))
    ]
