"""search and usage, which need no service but share its index."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops import printing
from etabli.ops.errors import CommandError
from etabli.ops.printing import Json
from etabli.protocol.commands import IndexCommand, Search, Usage
from etabli.protocol.limits import SEARCH_CHARS
from etabli.protocol.replies.history import Progress
from etabli.supervisor.setup.home import Home
from etabli.workers.helpers.index.history_index import HistoryIndex

_ERASE_LINE = "\r\x1b[K"
_NAME_CHARS = 44
_TOKENS = {
    "INPUT": "input_tokens",
    "OUTPUT": "output_tokens",
    "CACHE READ": "cache_read_tokens",
    "CACHE WRITE": "cache_write_tokens",
}


def _say_in_passing(text: str) -> None:
    if sys.stderr.isatty():
        print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)


def _tell(progress: Progress) -> None:
    _say_in_passing(f"Reading the history: {progress.read / max(1, progress.total):.0%}")


def _ask(command: IndexCommand[Any]) -> Any:
    home = Home.find()
    with contextlib.closing(HistoryIndex(home.state, home.config_file)) as index:
        answer = index.answer_in_full(command, _tell)
    _say_in_passing("")
    return msgspec.to_builtins(answer)


def search(options: Namespace) -> None:
    text = " ".join(options.text)
    if not text.strip():
        raise CommandError("There is no text to search for.")
    if len(text) > SEARCH_CHARS:
        raise CommandError(f"A search takes {SEARCH_CHARS} characters at most.")
    cwd = options.project and os.path.realpath(options.project)
    found = _ask(Search(text, cwd, limit=options.limit))
    if options.json:
        printing.print_json(found["matches"])
    else:
        sessions: dict[str, list[Json]] = {}
        for match in found["matches"]:
            sessions.setdefault(match["session"], []).append(match)
        for position, (session, matches) in enumerate(sessions.items()):
            day = time.strftime("%F", time.localtime(matches[0]["at"]))
            print("\n" * bool(position) + printing.inert(f"{session}  {day}  {matches[0]['cwd']}"))
            print(*(f"    {printing.inert(match['excerpt'])}" for match in matches), sep="\n")
        if not sessions:
            print("No match.")
    if found["next"] is not None:
        print(f"More matches follow; raise --limit from {options.limit} to see them.", file=sys.stderr)


def _row(name: str, spend: Json) -> list[str]:
    cost = (
        "unknown"
        if spend["cost"] is None
        else f"${spend['cost']:,.2f}" + "+" * bool(spend["unpriced_messages"])
    )
    name = name if len(name) <= _NAME_CHARS else "…" + name[1 - _NAME_CHARS :]
    return [
        printing.visible(name, one_line=True) or "unknown",
        *(f"{spend[key]:,}" for key in _TOKENS.values()),
        cost,
    ]


def usage(options: Namespace) -> None:
    report = _ask(Usage(options.days))
    del report["progress"]
    if options.json:
        printing.print_json(report)
        return
    if not report["messages"]:
        print("No stored session used any token.")
        return
    rows = []
    for heading, key in (("DAY", "days"), ("PROJECT", "projects"), ("MODEL", "models")):
        rows += [[heading, *_TOKENS, "COST"], *(_row(each["name"], each) for each in report[key]), [""] * 6]
    print(*printing.table([*rows, _row("TOTAL", report)], figures_from=1), sep="\n")
    print("\nCosts are estimates at API prices. Only transcripts that still exist are counted.")
    if report["unpriced_messages"]:
        print(
            f"A + leaves out messages whose model has no known price: {report['unpriced_messages']:,} in all."
        )
        print(f"Prices can be set under [prices] in {Home.find().config_file}.")
