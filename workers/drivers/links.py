"""Detects a path that would lead an agent to one file and us to another."""

from collections import deque
from pathlib import Path

# Linux gives up on a path after this many symbolic links.
_MOST_LINKS = 40
_PROCESS_FOLDERS = (Path("/proc"), Path("/dev/fd"))


def differs_by_process(path: Path) -> bool:
    """Whether the path goes through a folder that each process sees differently, such as `/proc/self`."""
    here, ahead, links = Path("/"), deque(path.parts), 0
    while ahead and links <= _MOST_LINKS:
        part = ahead.popleft()
        step = here.parent if part == ".." else Path("/") if part.startswith("/") else here / part
        if step in _PROCESS_FOLDERS:
            return True
        try:
            ahead.extendleft(reversed(step.readlink().parts))
            links += 1
        except OSError:
            here = step
    return False
