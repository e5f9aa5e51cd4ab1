"""One write at a time in a repository, across all its worktrees and all our processes."""

import contextlib
import fcntl
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.workers.git.checkout import common_folder

_PATIENCE_SECONDS = 5
_POLL_SECONDS = 0.02


@contextlib.contextmanager
def write_lock(folder: Path, while_waiting: Callable[[], None] | None = None) -> Iterator[None]:
    """Holds the lock of the folder's repository. It is not reentrant.

    If another process has the lock, this waits a few seconds and then raises a refusal. With `while_waiting`,
    it waits until that function raises instead. The lock is on the folder `.git` itself, so it leaves no
    file, and it ends with its holder.
    """
    descriptor = os.open(common_folder(folder), os.O_RDONLY)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        while not _take(descriptor):
            if while_waiting:
                while_waiting()
            elif time.monotonic() > deadline:
                raise Refusal("repository_busy")
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        pass  # Some network file systems cannot lock a folder. There, git's own locks must do.
    return True
