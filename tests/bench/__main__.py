"""`make bench`: speed and memory of the installed product, in real Chromium on the real CLI."""

import argparse
import os
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.bench import history, latency, load, scale, service, terminal
from tests.bench.rig import Rig
from tests.support.chromium import launch
from tests.support.installing import install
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


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--only", choices=BENCHES, nargs="+")
    parser.add_argument(
        "--etabli",
        type=os.path.abspath,
        help="the command to measure, in place of a wheel built and installed now",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        executable = options.etabli or install(Path(folder), "wheel", "--compile-bytecode")
        browser = launch(playwright)
        for name in options.only or BENCHES:
            with fresh_instance(executable) as instance:
                for measure, figure in BENCHES[name](Rig(instance.start(), browser)):
                    print(f"{measure:<72} {figure}", flush=True)


if __name__ == "__main__":
    main()
