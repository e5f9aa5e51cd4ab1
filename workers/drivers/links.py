"""Symbolic links that lead an agent elsewhere than they lead us."""

from collections import deque
from pathlib import Path

# Linux gives up on a path after this many symbolic links.
_MOST_LINKS = 40
_PROCESS_FOLDERS = (Path("/proc"), Path("/dev/fd"))


def differs_by_process(path: Path) -> bool:
    """A link to `/proc/self/cwd/x` leads the agent to another file than it leads us."""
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
