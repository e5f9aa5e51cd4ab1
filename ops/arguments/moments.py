"""Times as a person types them, in this machine's zone."""

import argparse
import contextlib
import re
import time
from collections.abc import Callable
from datetime import datetime

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)([dhms])"
_LATEST = 1e11


def moment(text: str) -> Callable[[], float]:
    """ISO 8601, or a delay such as +90s or +1h30m. A delay counts from when the result is called."""
    if re.fullmatch(rf"\+(?:{_PART}){{1,4}}", text):
        delay = sum(float(size) * _UNITS[unit] for size, unit in re.findall(_PART, text))
        if time.time() + delay < _LATEST:
            return lambda: time.time() + delay
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if (at := datetime.fromisoformat(text).timestamp()) <= _LATEST:
            return lambda: max(0, at)
    raise argparse.ArgumentTypeError(
        f"{text!r} is neither a time such as 2031-03-14T09:30 nor a delay such as +90s or +2h"
    )
