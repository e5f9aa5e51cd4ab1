"""Each kind of answer ten times, by the hook and by keys, at three widths. `make dialogs` runs it."""

import argparse
import itertools
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

from tests.support.instance import fresh_instance
from tests.terminal import trials

WIDTHS = (45, 80, 120)


def run_series(trial, hooks, columns, times):
    """How many landed. Every second one has a draft in the prompt box."""
    passed = 0
    with fresh_instance() as instance:
        bench = trials.Bench(instance.start(), hooks=hooks, columns=columns)
        for number in range(times):
            try:
                bench.attempt(trial, draft=number % 2 == 1 and trial not in trials.TRUST)
            except Exception:
                print(traceback.format_exc(), bench.screen.text, flush=True)
                break
            passed += 1
    print(
        f"{trial.__name__:<18} {'hook' if hooks else 'keys'} {columns:>4} columns: {passed}/{times}",
        flush=True,
    )
    return passed


def main():
    parser = argparse.ArgumentParser(prog="make dialogs", description=__doc__)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--only", default="", help="only the answers whose name holds this")
    parser.add_argument("--at-once", type=int, default=4, help="series that run side by side")
    options = parser.parse_args()
    every = [
        *itertools.product(trials.PERMISSIONS + trials.QUESTIONS + trials.PLANS, (False, True), WIDTHS),
        *itertools.product(trials.TRUST, (False,), WIDTHS),
    ]
    series = [each for each in every if options.only in each[0].__name__]
    with ThreadPoolExecutor(options.at_once) as pool:
        passed = sum(pool.map(lambda each: run_series(*each, options.times), series))
    print(f"{passed} of {len(series) * options.times} answers landed as meant")
    return passed != len(series) * options.times


if __name__ == "__main__":
    sys.exit(main())
