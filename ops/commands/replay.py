"""replay, which needs no service for a session of this machine."""

import os
import sys
from argparse import Namespace
from pathlib import Path

import msgspec

from etabli.ops.output.terminal import inert, print_json
from etabli.ops.output.threads import thread_lines
from etabli.protocol.agents import title_of
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.thread import Decision, ReplayWindow
from etabli.supervisor.setup.home import Home
from etabli.workers.drivers.stored import WholeReplay
from etabli.workers.helpers.sessions import Sessions, open_log
from etabli.workers.run.decision_log import read_decisions


def replay(options: Namespace) -> None:
    if options.machine is not None:
        _replay_from_machine(options)
        return
    path = Path(options.source)
    is_file = os.access(path, os.F_OK) or path.suffix == ".jsonl" or "/" in options.source
    path = path if is_file else Sessions(Home.find().state).find_transcript(options.source)
    if options.markdown:
        from etabli.workers.helpers.history.export import export  # It loads a Markdown parser.

        is_shown = sys.stdout.isatty()
        for block in export(path, Home.find().state, embeds_images=not is_shown):
            print(inert(block) if is_shown else block, end="")
        return
    with open_log(path) as log:
        whole = log.whole()
    _print(whole, read_decisions(whole.session, Home.find().state), as_json=options.json)


def _replay_from_machine(options: Namespace) -> None:
    from etabli.ops.client import far_history  # It loads trio and the websocket.

    if options.markdown:
        print(far_history.export(options.machine, options.source), end="")
    else:
        whole = far_history.replay(options.machine, options.source)
        _print(whole, whole.decisions, as_json=options.json)


def _print(whole: WholeReplay | ReplayWindow, decisions: list[Decision], *, as_json: bool) -> None:
    if as_json:
        print_json(msgspec.to_builtins(whole) | {"decisions": decisions})
    else:
        agent = "" if whole.agent == DEFAULT_AGENT else f"  {title_of(whole.agent)}"
        print(inert(f"Session {whole.session}  {whole.cwd or ''}{agent}"))
        print(*thread_lines(whole.thread, decisions), sep="\n")
