"""search and usage, which need no service but share its index."""

import contextlib
import os
import sys
import time
from argparse import Namespace

import msgspec

from etabli.ops import printing
from etabli.ops.errors import CommandError
from etabli.protocol.commands import IndexCommand, Reply, Search, Usage
from etabli.protocol.limits import SEARCH_CHARS
from etabli.protocol.replies.history import Match, Progress, Spend
from etabli.supervisor.setup.home import Home
from etabli.workers.helpers.index.history_index import HistoryIndex

_ERASE_LINE = "\r\x1b[K"
_NAME_CHARS = 44
_HEADINGS = ("INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "COST")


def _show_status(text: str) -> None:
    if sys.stderr.isatty():
        print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)


def _show_progress(progress: Progress) -> None:
    _show_status(f"Reading the history: {progress.read / max(1, progress.total):.0%}")


def _ask(command: IndexCommand[Reply]) -> Reply:
    home = Home.find()
    with contextlib.closing(HistoryIndex(home.state, home.config_file)) as index:
        answer = index.answer_in_full(command, _show_progress)
    _show_status("")
    return answer


def search(options: Namespace) -> None:
    text = " ".join(options.text)
    if not text.strip():
        raise CommandError("There is no text to search for.")
    if len(text) > SEARCH_CHARS:
        raise CommandError(f"A search takes {SEARCH_CHARS} characters at most.")
    cwd = options.project and os.path.realpath(options.project)
    found = _ask(Search(text, cwd, limit=options.limit))
    if options.json:
        printing.print_json(found.matches)
    else:
        sessions: dict[str, list[Match]] = {}
        for match in found.matches:
            sessions.setdefault(match.session, []).append(match)
        for position, (session, matches) in enumerate(sessions.items()):
            day = time.strftime("%F", time.localtime(matches[0].at))
            print("\n" * bool(position) + printing.inert(f"{session}  {day}  {matches[0].cwd}"))
            print(*(f"    {printing.inert(match.excerpt)}" for match in matches), sep="\n")
        if not sessions:
            print("No match.")
    if found.next is not None:
        print(f"More matches follow; raise --limit from {options.limit} to see them.", file=sys.stderr)


def _row(name: str, spend: Spend) -> list[str]:
    cost = "unknown" if spend.cost is None else f"${spend.cost:,.2f}" + "+" * bool(spend.unpriced_messages)
    name = name if len(name) <= _NAME_CHARS else "…" + name[1 - _NAME_CHARS :]
    tokens = (spend.input_tokens, spend.output_tokens, spend.cache_read_tokens, spend.cache_write_tokens)
    return [printing.visible(name, one_line=True) or "unknown", *(f"{each:,}" for each in tokens), cost]


def usage(options: Namespace) -> None:
    report = _ask(Usage(options.days))
    if options.json:
        printing.print_json(
            {key: value for key, value in msgspec.to_builtins(report).items() if key != "progress"}
        )
        return
    if not report.messages:
        print("No stored session used any token.")
        return
    rows = []
    for heading, shares in (("DAY", report.days), ("PROJECT", report.projects), ("MODEL", report.models)):
        rows += [[heading, *_HEADINGS], *(_row(each.name, each) for each in shares), [""] * 6]
    printing.print_table([*rows, _row("TOTAL", report)], figure_columns=len(_HEADINGS))
    print("\nCosts are estimates at API prices. Only transcripts that still exist are counted.")
    if report.unpriced_messages:
        print(f"A + leaves out messages whose model has no known price: {report.unpriced_messages:,} in all.")
        print(f"Prices can be set under [prices] in {Home.find().config_file}.")
