"""What a section of the benchmark yields, and how it is printed, alone or beside the release's."""

import statistics
from typing import NamedTuple

# A smaller change is not marked, however steady the two sides are.
_SMALLEST_CHANGE = 0.02
# With fewer, a range says too little of the noise for any change to be marked.
_FEWEST_ROUNDS = 3
_NAME_WIDTH = 80


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    note: str = ""


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def median_time(name, milliseconds):
    worst = f"worst of {len(milliseconds)}: {_rounded(max(milliseconds))}"
    return Figure(name, statistics.median(milliseconds), "ms", worst)


def _rounded(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def alone(figure):
    note = figure.note and f" ({figure.note})"
    return f"{figure.name:<{_NAME_WIDTH}} {_rounded(figure.value)} {figure.unit}{note}"


def is_outside_noise(released, present):
    """Whether the two ranges are apart, and their medians further apart than either range is wide."""
    lower, higher = sorted((released, present), key=statistics.median)
    gap = statistics.median(higher) - statistics.median(lower)
    noise = max(max(lower) - min(lower), max(higher) - min(higher))
    return max(lower) < min(higher) and gap > max(noise, _SMALLEST_CHANGE * statistics.median(released))


def _columns(name, released, present, change):
    return f"{name:<{_NAME_WIDTH}} {released:>26} {present:>26}  {change}"


def heading(section):
    return _columns(f"[{section}]", "released", "present", "change")


def side_by_side(released, present):
    """Each side has one figure of the same measure for each round."""
    name, _, unit, _ = released[0]
    old, new = ([figure.value for figure in side] for side in (released, present))
    before, after = statistics.median(old), statistics.median(new)
    change = f"{after / before - 1:+.0%}" if before else ""
    if len(old) >= _FEWEST_ROUNDS and is_outside_noise(old, new):
        is_rate = unit.endswith("/s")
        change += " better" if (after > before) == is_rate else " WORSE"
    return _columns(f"{name}, {unit}", _with_range(old), _with_range(new), change)


def _with_range(values):
    return f"{_rounded(statistics.median(values))} ({_rounded(min(values))} to {_rounded(max(values))})"
