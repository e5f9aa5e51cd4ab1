"""The environment and the command with which the supervisor starts its children."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from etabli.protocol.private.run_folder import AGENT_VARIABLE, OWNER_VARIABLE, RUN_VARIABLE
from etabli.protocol.private.shell_folder import SHELL_VARIABLE
from etabli.workers.drivers.claude import footprint

# Not passed on: these are for the supervisor alone, or describe a run from which it was started.
_NOT_INHERITED = (
    "JOURNAL_STREAM",
    "NOTIFY_SOCKET",
    "WATCHDOG_PID",
    "WATCHDOG_USEC",
    AGENT_VARIABLE,
    RUN_VARIABLE,
    SHELL_VARIABLE,
)


class Environment:
    def __init__(self, ours: Mapping[str, str], state: Path) -> None:
        dropped = {*_NOT_INHERITED, *footprint.SESSION_VARIABLES}
        self.variables = {name: value for name, value in ours.items() if name not in dropped}
        self.variables[OWNER_VARIABLE] = str(state)
        if chosen := ours.get(footprint.CONFIG_VARIABLE):
            # Absolute, since each child has a working folder of its own.
            self.variables[footprint.CONFIG_VARIABLE] = absolute_as_written(chosen)
        self.home = Path(ours.get("HOME") or Path.home())
        self.registry = footprint.registry_in(self.variables)


def absolute_as_written(path: str) -> str:
    """Does not normalize the path: on macOS, the agent names a keychain item after its exact text."""
    expanded = os.path.expanduser(path)  # noqa: PTH111
    return expanded if expanded.startswith("/") else os.path.join(Path.cwd(), expanded)  # noqa: PTH118


def python_command(module: str) -> tuple[str, ...]:
    # With -P, no file of the current folder can pose as one of our modules.
    return (sys.executable, "-P", "-m", module)
