"""Most of a process's start is its imports."""

import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def quick_imports() -> Iterator[None]:
    """What they make lives for good, so no collection need look at it, now or later."""
    # Wherever it is installed, structlog would spend 0.1 s on it, for tracebacks that we do not use.
    sys.modules.setdefault("rich", None)  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
