"""Plays the fault campaign. Run again with the same options, it plays the parts that have not passed."""

import argparse
import collections
import concurrent.futures
import json
import random
import subprocess
import sys
import time
import traceback
from pathlib import Path

import pytest

from tests.crash.plan import SUITES, WHOLE, plan
from tests.support.instance import fresh_instance

_REPOSITORY = Path(__file__).parents[2]


class Results:
    """One line for each time that a part was played to its end."""

    def __init__(self, file):
        self.file = file
        file.parent.mkdir(parents=True, exist_ok=True)
        self.played = [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []

    def add(self, result):
        self.played.append(result)
        with self.file.open("a") as stream:
            print(json.dumps(result), file=stream)

    def passed(self):
        """A part that failed must pass at another commit, since a pass at the same one may be luck."""
        failed = {(each["part"], each["commit"]) for each in self.played if each["failures"]}
        latest = {result["part"]: result for result in self.played}
        return {name: result for name, result in latest.items() if (name, result["commit"]) not in failed}


def _strike_until_failure(suite, instance, remaining, seed, remarks):
    """Takes each round off `remaining` once it has passed."""
    stage = suite.stage(instance)
    while remaining:
        number, fault = remaining[0]
        if remark := suite.strike(stage, fault, random.Random(f"{seed} {number}")):
            remarks[remark] += 1
        assert "Traceback" not in instance.log.read_text()
        remaining.popleft()


def play(part, seed, deadline):
    """Gives the part's result, or None if it is too late to begin it."""
    if time.time() > deadline:
        return None
    began, failures, remarks = time.monotonic(), {}, collections.Counter()
    remaining = collections.deque(part.rounds)
    while remaining:
        log = ""
        try:
            # A new service after each failure, since what that left would fail the next rounds too.
            with fresh_instance() as instance:
                try:
                    _strike_until_failure(SUITES[part.suite], instance, remaining, seed, remarks)
                finally:
                    log = instance.log.read_text()[-3000:] if instance.log.exists() else ""
        except (Exception, pytest.fail.Exception):
            failed = "{} {}".format(*remaining.popleft()) if remaining else "at the service's end"
            failures[failed] = traceback.format_exc() + log
            print(f"FAILED {part.suite} {failed}\n{failures[failed]}", flush=True)
    told = {"rounds": len(part.rounds), "seconds": round(time.monotonic() - began)}
    return {"part": part.name, **told, "failures": failures, "remarks": remarks}


def _summarise(parts, results):
    passed = results.passed()
    for suite in dict.fromkeys(part.suite for part in parts):
        own = [part for part in parts if part.suite == suite]
        done = [passed[part.name] for part in own if part.name in passed]
        planned = sum(len(part.rounds) for part in own)
        print(f"{suite}: {sum(each['rounds'] for each in done)} of {planned} rounds have passed")
        remarks = sum((collections.Counter(each["remarks"]) for each in done), collections.Counter())
        for remark, count in sorted(remarks.items()):
            print(f"  {count:5} times {remark}")
    for result in results.played:
        since = "has passed since" if result["part"] in passed else "has not passed yet"
        for failure in result["failures"]:
            print(f"Round {failure} failed at {result['commit']}. Its part, {result['part']}, {since}")
    print(f"Played at {', '.join(dict.fromkeys(each['commit'] for each in results.played))}: {results.file}")


def _parse_options():
    parser = argparse.ArgumentParser(prog="make campaign", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=WHOLE, help=f"in all (default: {WHOLE})")
    parser.add_argument("--only", default="", help="the rounds whose suite and fault, as text, hold this")
    parser.add_argument("--jobs", type=int, default=2, help="parts played side by side (default: 2)")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="begin no part after this long")
    parser.add_argument("--results", type=Path, default=_REPOSITORY / ".campaign", help="their folder")
    options = parser.parse_args()
    if not plan(options.seed, options.rounds, options.only):
        parser.error(f"no round fits; the suites are {', '.join(SUITES)}")
    return options


def main():
    options = _parse_options()
    parts = plan(options.seed, options.rounds, options.only)
    name = f"seed {options.seed} rounds {options.rounds} {options.only}"
    results = Results(options.results / f"{'-'.join(name.split())}.jsonl")
    describe = ["git", "describe", "--always", "--dirty"]
    commit = subprocess.check_output(describe, cwd=_REPOSITORY, text=True).strip()
    deadline = time.time() + 60 * options.minutes
    left = [part for part in parts if part.name not in results.passed()]
    if not left and results.played[-1]["commit"] != commit:
        _summarise(parts, results)
        return "Nothing was played at this commit. To play it all again, remove that file."
    pool = concurrent.futures.ProcessPoolExecutor(options.jobs)
    try:
        playing = [pool.submit(play, part, options.seed, deadline) for part in left]
        for future in concurrent.futures.as_completed(playing):
            if result := future.result():
                results.add(result | {"commit": commit})
                failed = f"{len(result['failures'])} of {result['rounds']} failed"
                print(f"{result['part']}: {failed}, in {result['seconds']} s", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
        _summarise(parts, results)
    return any(part.name not in results.passed() for part in parts)


if __name__ == "__main__":
    sys.exit(main())
