"""search and usage. On this machine they read the index directly, and need no service."""

import contextlib
import os
import sys
import time
from argparse import Namespace
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from etabli.ops.errors import CommandError
from etabli.ops.output import elsewhere
from etabli.ops.output.terminal import inert, one_line, print_json, print_table, show_status
from etabli.protocol.agents import title_of
from etabli.protocol.commands import IndexCommand, Reply, Search, Usage
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import SEARCH_CHARS
from etabli.protocol.replies.history import Match, Matches, Progress, Share, Spend, UsageReport
from etabli.supervisor.setup.home import Home
from etabli.workers.helpers.index.history_index import HistoryIndex

_NAME_CHARS = 44
_HEADINGS = ("INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "COST")


def _show_progress(progress: Progress) -> None:
    show_status(f"Reading the history: {progress.read / max(1, progress.total):.0%}")


def _ask(command: IndexCommand[Reply]) -> Reply:
    home = Home.find()
    with contextlib.closing(HistoryIndex(home.state, home.config_file)) as index:
        answer = index.answer_in_full(command, _show_progress)
    show_status("")
    return answer


def _matches(options: Namespace, text: str) -> dict[str | None, Matches]:
    if options.machine is None:
        cwd = options.project and os.path.realpath(options.project)
        return {None: _ask(Search(text, cwd, limit=options.limit))}
    from etabli.ops.client import far_history  # It loads trio and the websocket.

    return far_history.search(options.machine, Search(text, options.project, limit=options.limit))


def search(options: Namespace) -> None:
    text = " ".join(options.text)
    if not text.strip():
        raise CommandError("There is no text to search for.")
    if len(text) > SEARCH_CHARS:
        raise CommandError(f"A search takes {SEARCH_CHARS} characters at most.")
    found = _matches(options, text)
    matches = [(machine, match) for machine, its in found.items() for match in its.matches]
    if len(found) > 1:
        matches.sort(key=lambda each: -each[1].at)
    has_more = len(matches) > options.limit or any(each.next is not None for each in found.values())
    del matches[options.limit :]
    if options.json:
        print_json(
            [
                msgspec.to_builtins(match) | ({"machine": machine} if options.machine else {})
                for machine, match in matches
            ]
        )
    else:
        _print_matches(matches)
    if has_more:
        print(f"More matches follow; raise --limit from {options.limit} to see them.", file=sys.stderr)
    elsewhere.tell_if_left_out(options)


def _print_matches(found: list[tuple[str | None, Match]]) -> None:
    sessions: dict[tuple[str | None, str], list[Match]] = {}
    for machine, match in found:
        sessions.setdefault((machine, match.session), []).append(match)
    for position, ((machine, session), matches) in enumerate(sessions.items()):
        day = time.strftime("%F", time.localtime(matches[0].at))
        folder = f"{machine}: {matches[0].cwd}" if machine else matches[0].cwd
        agent = "" if matches[0].agent == DEFAULT_AGENT else f"  {title_of(matches[0].agent)}"
        print("\n" * bool(position) + inert(f"{session}  {day}  {folder}{agent}"))
        print(*(f"    {inert(match.excerpt)}" for match in matches), sep="\n")
    if not sessions:
        print("No match.")


def _row(name: str, spend: Spend) -> list[str]:
    cost = "unknown" if spend.cost is None else f"${spend.cost:,.2f}" + "+" * bool(spend.unpriced_messages)
    name = name if len(name) <= _NAME_CHARS else "…" + name[1 - _NAME_CHARS :]
    tokens = (spend.input_tokens, spend.output_tokens, spend.cache_read_tokens, spend.cache_write_tokens)
    # Every message has tokens, so zeros mean that the agent did not report them.
    counts = (f"{each:,}" if any(tokens) or not spend.messages else "unknown" for each in tokens)
    return [one_line(name) or "unknown", *counts, cost]


def _report(options: Namespace) -> tuple[UsageReport, list[Share]]:
    """Gives the report and, with `--machine all`, each machine's share of it."""
    if options.machine is None:
        return _ask(Usage(options.days)), []
    from etabli.ops.client import far_history

    return far_history.usage(options.machine, Usage(options.days))


def usage(options: Namespace) -> None:
    _print_usage(options)
    elsewhere.tell_if_left_out(options)


def _print_usage(options: Namespace) -> None:
    report, machines = _report(options)
    if options.json:
        print_json(
            {key: value for key, value in msgspec.to_builtins(report).items() if key != "progress"}
            | ({"machines": machines} if machines else {})
        )
        return
    if not report.messages:
        print("No stored session used any token.")
        return
    rows = []
    has_other_agents = any(each.name != DEFAULT_AGENT for each in report.agents)
    sections: dict[str, Sequence[Share]] = {
        "DAY": report.days,
        "PROJECT": report.projects,
        "AGENT": [replace(each, name=title_of(each.name)) for each in report.agents] * has_other_agents,
        "MODEL": report.models,
        "MACHINE": machines,
    }
    for heading, shares in sections.items():
        if shares:
            rows += [[heading, *_HEADINGS], *(_row(each.name, each) for each in shares), [""] * 6]
    print_table([*rows, _row("TOTAL", report)], figure_columns=len(_HEADINGS))
    print("\nCosts are estimates at API prices. Only transcripts that still exist are counted.")
    if report.unpriced_messages:
        print(f"A + leaves out messages whose model has no known price: {report.unpriced_messages:,} in all.")
        file = "each machine's config.toml" if options.machine else Home.find().config_file
        if has_other_agents:
            print("Each turn of another agent is a message, with a cost only if that agent reports one.")
        print(f"Prices can be set under [prices] in {file}.")
