"""A step's text, piece by piece, at its rate."""

import re
import time
from collections.abc import Iterable, Iterator

from etabli.ops.scripted.script import Step

CHARS_PER_TOKEN = 3


def _pieces(step: Step) -> Iterable[str]:
    if step.stream:
        return (f"<{n}:{time.time_ns()}>" + ("\n\n" if n % 10 == 9 else " ") for n in range(step.stream))
    return re.findall(r"\s*\S+|\s+", step.text) if step.rate else [step.text]


def paced_text(step: Step) -> Iterator[str]:
    start = time.monotonic()
    for index, piece in enumerate(_pieces(step), start=1):
        yield piece
        if step.rate:
            time.sleep(max(0, start + index / step.rate - time.monotonic()))


def output_tokens(step: Step) -> int:
    return step.stream or 1 + len(step.text) // CHARS_PER_TOKEN
