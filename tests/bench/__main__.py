"""`make bench`: speed and memory of the installed product, in real Chromium on the real CLI."""

import argparse
import os
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.bench import (
    agents,
    changes,
    figures,
    history,
    latency,
    load,
    machines,
    scale,
    schedules,
    service,
    shells,
    terminal,
    workspace,
)
from tests.bench.rig import Rig
from tests.support.agents import install_agents
from tests.support.chromium import launch
from tests.support.installing import install, install_release
from tests.support.instance import fresh_instance

BENCHES = {
    "turns": latency.turns,
    "tokens": latency.tokens,
    "streams": load.streams,
    "start": service.start,
    "rest": service.at_rest,
    "bytes": service.page_weight,
    "messages": scale.many_messages,
    "tenfold": load.tenfold,
    "flood": terminal.flood,
    "transcript": scale.huge_transcript,
    "files": scale.large_repository,
    "output": scale.long_output,
    "history": history.whole,
    "tenth": history.tenth,
}
# What the last release cannot do, and so cannot be compared on.
NEW_BENCHES = {
    "journal": scale.long_journal,
    "sleepers": workspace.sleepers,
    "waking": latency.waking,
    "sandbox": latency.sandboxed,
    "switching": workspace.switching,
    "schedules": schedules.thousand,
    "echo": shells.echo,
    "listing": changes.listing,
    "following": changes.following,
    "diffs": changes.large_diffs,
    "snapshot": changes.turn_snapshot,
    "remote-tokens": machines.tokens,
    "remote-opening": machines.opening,
    "remote-flood": machines.flood,
    "remote-return": machines.return_of_link,
    "machines": machines.ten,
    "agent-turns": agents.turns,
    "agent-tokens": agents.tokens,
    "agent-memory": agents.memory,
}
ALL_BENCHES = BENCHES | NEW_BENCHES


def _parse_options():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--only", choices=ALL_BENCHES, nargs="+", help="the sections to run")
    parser.add_argument(
        "--etabli",
        type=os.path.abspath,
        help="the command to measure, in place of a wheel built and installed now",
    )
    parser.add_argument("--released", action="store_true", help="compare with the last release")
    parser.add_argument(
        "--rounds", type=int, default=3, help="with --released: runs of each side (default: 3)"
    )
    parser.add_argument("--full", action="store_true", help="with --released: do not shorten the sections")
    options = parser.parse_args()
    if options.released and (new := NEW_BENCHES.keys() & set(options.only or ())):
        parser.error(f"the release has nothing to compare in {', '.join(sorted(new))}")
    return options


def _measure(section, executable, browser, is_short=False):
    with fresh_instance(executable) as instance:
        if ALL_BENCHES[section].__module__ == agents.__name__:
            install_agents(instance)
        yield from ALL_BENCHES[section](Rig(instance.start(), browser, is_short))


def _compare(section, released, present, browser, options):
    """The sides take turns, and swap places at each round, so that a drift of the machine hits both."""
    rounds = {released: [], present: []}
    for number in range(options.rounds):
        for executable in (present, released) if number % 2 else (released, present):
            rounds[executable].append(list(_measure(section, executable, browser, not options.full)))
    print(figures.heading(section))
    by_measure = (zip(*rounds[executable], strict=True) for executable in (released, present))
    for old, new in zip(*by_measure, strict=True):
        print(figures.side_by_side(old, new), flush=True)


def main():
    options = _parse_options()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        present = options.etabli or install(Path(folder, "present"), "wheel", "--compile-bytecode")
        browser = launch(playwright)
        if options.released:
            released = install_release(Path(folder, "released"), "--compile-bytecode")
            # Once shortened, `history` is already small.
            for section in options.only or [name for name in BENCHES if options.full or name != "tenth"]:
                _compare(section, released, present, browser, options)
        else:
            for section in options.only or ALL_BENCHES:
                for figure in _measure(section, present, browser):
                    print(figures.alone(figure), flush=True)


if __name__ == "__main__":
    main()
