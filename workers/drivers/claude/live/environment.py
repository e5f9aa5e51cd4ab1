"""What a run adds to its CLI's environment."""

import os
from collections.abc import Mapping

from etabli.protocol.private.run_folder import RUN_VARIABLE, port_variable
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.live.background import Timeouts

_BACKGROUND_TIMEOUT = "BASH_DEFAULT_BACKGROUND_TIMEOUT_MS"
_LONGEST_TIMEOUT = "BASH_MAX_TIMEOUT_MS"
_DAY_SECONDS = 24 * 3600
# The CLI lets a background command have this long, however low the longest timeout is set.
_LEAST_CEILING_SECONDS = 2 * 3600

# By default the CLI stops a background command after 30 minutes, too soon for a development server. Raising
# BASH_DEFAULT_TIMEOUT_MS instead would also let every foreground command run as long.
_DEFAULTS = {_BACKGROUND_TIMEOUT: str(_DAY_SECONDS * 1000), _LONGEST_TIMEOUT: str(_DAY_SECONDS * 1000)}


def _seconds(variable: str, given: Mapping[str, str]) -> float:
    milliseconds = given.get(variable, os.environ.get(variable, ""))
    return int(milliseconds) / 1000 if milliseconds.isdecimal() else _DAY_SECONDS


def background_timeouts(given: Mapping[str, str]) -> Timeouts:
    longest = max(_seconds(_LONGEST_TIMEOUT, given), _LEAST_CEILING_SECONDS)
    return Timeouts(_seconds(_BACKGROUND_TIMEOUT, given), longest)


def added_variables(run: Run, given: Mapping[str, str], **defaults: str) -> dict[str, str]:
    """The user's own environment overrides the defaults, and what the run was `given` overrides both."""
    unset = {name: value for name, value in (_DEFAULTS | defaults).items() if name not in os.environ}
    return {**unset, **given, **port_variable(run), RUN_VARIABLE: run.run}
