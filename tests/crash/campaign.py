"""A seeded campaign: faults, rounds on lasting runs, kills at firings, link faults and cycles."""

import argparse
import collections
import concurrent.futures
import functools
import random
import sys
import time
import traceback

import pytest

from tests.crash.cycles import weights
from tests.crash.faults import OTHERS, SIGNALS, trial
from tests.crash.firings import KILLS, Timetable, play_firing
from tests.crash.lasting import KINDS, Ledger, play_round
from tests.crash.links import LINK_FAULTS, Federation, play_link_fault
from tests.crash.workshop import Workshop
from tests.support.agents import COMMANDS
from tests.support.instance import fresh_instance


def deal(faults, seed, count, only):
    """Whole shuffled decks, so that no fault is left out by chance."""
    shuffler, deck = random.Random(seed), [fault for fault in faults if only in str(fault)]
    if not deck:
        return []
    decks = (shuffler.sample(deck, len(deck)) for _ in range(count // len(deck) + 1))
    return [fault for each in decks for fault in each][:count]


def campaign(bench, strike, seed, faults, jobs):
    """Each job strikes a service of its own. A trial makes the same choices whichever job has it."""
    began, numbered = time.monotonic(), list(enumerate(faults, start=1))
    shares = [numbered[job::jobs] for job in range(jobs)]
    with concurrent.futures.ProcessPoolExecutor(jobs) as pool:
        results = list(pool.map(functools.partial(_strike, bench, strike, seed), shares))
    failures = [failure for share, _ in results for failure in share]
    for remark, count in sorted(sum((remarks for _, remarks in results), collections.Counter()).items()):
        print(f"{count:4} times {remark}")
    minutes = (time.monotonic() - began) / 60
    print(f"Seed {seed}: {len(failures)} of {len(faults)} failed, in {minutes:.0f} min", *failures, sep="\n")
    return failures


def _strike(bench, strike, seed, numbered):
    """Gives the failures, and a count of what the trials that passed had to remark."""
    failures, remarks = [], collections.Counter()
    remaining = collections.deque(numbered)
    while remaining:
        with fresh_instance() as instance:
            service = bench(instance)
            while remaining:
                number, fault = remaining.popleft()
                print(f"{number:4} {fault}", flush=True)
                try:
                    if remark := strike(service, fault, random.Random(f"{seed} {number}")):
                        remarks[remark] += 1
                    assert "Traceback" not in instance.log.read_text()
                except (Exception, pytest.fail.Exception):
                    failures.append(f"{number} {fault}")
                    print(
                        "FAILED", number, traceback.format_exc(), instance.log.read_text()[-2000:], flush=True
                    )
                    break  # What it left would fail the next trials too.
    return failures, remarks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=1000, help="of power cuts, races and crowds")
    parser.add_argument("--firings", type=int, default=1000, help="of schedules, each with a kill")
    parser.add_argument("--links", type=int, default=512, help="cuts and stalls of the link to a machine")
    parser.add_argument(
        "--agents",
        nargs="*",
        default=["codex", "opencode"],
        choices=COMMANDS,
        help="those besides Claude Code",
    )
    parser.add_argument("--agent-faults", type=int, default=224, help="for each of these agents")
    parser.add_argument("--agent-rounds", type=int, default=76, help="for each of these agents")
    parser.add_argument("--only", default="", help="only the faults whose name holds this")
    parser.add_argument("--jobs", type=int, default=1, help="how many services are struck side by side")
    parser.add_argument("--cycles", type=int, default=200)
    options = parser.parse_args()
    seed, jobs = options.seed, options.jobs
    failures = campaign(
        Workshop, trial, seed, deal(SIGNALS + OTHERS, seed, options.faults, options.only), jobs
    )
    failures += campaign(Ledger, play_round, seed, deal(KINDS, seed, options.rounds, options.only), jobs)
    failures += campaign(Timetable, play_firing, seed, deal(KILLS, seed, options.firings, options.only), jobs)
    links = deal(LINK_FAULTS, seed, options.links, options.only)
    failures += campaign(Federation, play_link_fault, seed, links, jobs)
    for agent in options.agents:
        print(f"On {agent}:")
        faults = deal(SIGNALS + OTHERS, seed, options.agent_faults, options.only)
        failures += campaign(functools.partial(Workshop, agent=agent), trial, seed, faults, jobs)
        rounds = deal(KINDS, seed, options.agent_rounds, options.only)
        failures += campaign(functools.partial(Ledger, agent=agent), play_round, seed, rounds, jobs)
    with fresh_instance() as instance:
        for cycle, weight in weights(instance.start(), options.cycles, turn_every=1).items():
            print(f"After {cycle} cycles: {weight.mebibytes} MiB, {weight.descriptors} descriptors")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
