"""Makes imports cheaper, since they are most of the time that a process takes to start."""

import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def quick_imports() -> Iterator[None]:
    """Keeps the garbage collector off the objects that imports make, which are never freed."""
    # If `rich` is installed, structlog spends 0.1 s importing it, for tracebacks that we do not use.
    sys.modules.setdefault("rich", None)  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
