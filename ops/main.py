"""The `etabli` command."""

import errno
import importlib
import inspect
import io
import os
import signal
import sys
from typing import NoReturn

from etabli.ops.arguments import parse
from etabli.ops.errors import CommandError
from etabli.ops.printing import error_lines
from etabli.ops.version import VERSION
from etabli.protocol.private.importing import quick_imports
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.supervisor.setup.errors import SetupError


def _run() -> int:
    options = parse(well_formed(sys.argv[1:]))
    if options.version:
        print(f"etabli {VERSION}")
        return 0
    module, _, name = options.handler.partition(":")
    with quick_imports():
        handler = getattr(importlib.import_module(f"etabli.ops.commands.{module}"), name)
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
    """Or Python would flush it again on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run()
    except* (CommandError, Refusal, SetupError) as errors:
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
