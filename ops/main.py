"""The `etabli` command."""

import errno
import inspect
import io
import os
import pkgutil
import signal
import sys
from typing import NoReturn

from etabli.ops.arguments.parsing import parse
from etabli.ops.errors import CommandError
from etabli.protocol.private.importing import quick_imports
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.supervisor.setup.errors import SetupError

# Imported by our modules or by libraries, and needed late or never: psutil at the first stop, for example.
DEFERRED = ("asyncio", "difflib", "idna", "importlib.metadata", "psutil", "ssl", "tomllib")


def _run() -> int:
    options = parse(well_formed(sys.argv[1:]))
    with quick_imports(*DEFERRED):
        handler = pkgutil.resolve_name(f"etabli.ops.commands.{options.handler}")
    if inspect.iscoroutinefunction(handler):
        import trio

        status = trio.run(handler, options)
    else:
        status = handler(options)
    sys.stdout.flush()
    return status or 0


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _discard_output() -> None:
    """Python flushes stdout as it exits, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run()
    except* (CommandError, Refusal, SetupError) as errors:
        from etabli.ops.output.refusals import error_lines

        print(*error_lines(_first(errors)), sep="\n", file=sys.stderr)
        status = 1
    except* KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except* BrokenPipeError:
        # Whoever read our output has had enough.
        _discard_output()
        status = 128 + signal.SIGPIPE
    except* OSError as errors:
        if getattr(_first(errors), "errno", None) not in (errno.ENOSPC, errno.EDQUOT):
            raise
        _discard_output()
        print("etabli: The disk is full; free some space, and try again.", file=sys.stderr)
        status = 1
    sys.exit(status)
