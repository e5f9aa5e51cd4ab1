"""The flags that limit a run that nobody watches. `open`, `run`, `set` and `schedule` share them."""

import argparse
import contextlib
import math
from typing import Any

# These words stand for None in a command. They stay words until `limit_choices`, since to argparse None means
# that the flag was not given.
NO_CHOICE = ("default", "none")
BUDGET_HELP = "pause once it has spent this much"


def _above_zero(text: str, expected: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be {expected}, not {text!r}")


def dollars(text: str) -> float:
    return _above_zero(text.removeprefix("$"), "a number of US dollars above 0, such as 2.50")


def budget_or_none(text: str) -> float | str:
    return text if text == "none" else dollars(text)


def _timeout(text: str) -> float | str:
    return (
        text if text in ("never", "default") else _above_zero(text, "a number of seconds above 0, or never")
    )


def add_limit_flags(parser: argparse.ArgumentParser, budget: str = BUDGET_HELP) -> None:
    parser.add_argument(
        "--continue-after-limit",
        action=argparse.BooleanOptionalAction,
        help="go on once a usage limit has reset (default: the service's setting)",
    )
    parser.add_argument(
        "--request-timeout",
        type=_timeout,
        metavar="SECONDS|never|default",
        help="before an unanswered request is denied (default: the service's setting)",
    )
    parser.add_argument(
        "--budget",
        type=budget_or_none,
        metavar="USD|none",
        help=f"{budget} (default: none)",
    )


def limit_choices(options: argparse.Namespace) -> dict[str, Any]:
    """The limits that were given as flags, named as the fields of an opening."""
    given = {name: getattr(options, name) for name in ("continue_after_limit", "request_timeout", "budget")}
    return {name: None if value in NO_CHOICE else value for name, value in given.items() if value is not None}
