"""replay, which needs no service."""

import os
import sys
from argparse import Namespace
from pathlib import Path

import msgspec

from etabli.ops import printing
from etabli.supervisor.setup.home import Home
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.helpers.history.export import export
from etabli.workers.run.decision_log import read_decisions


def replay(options: Namespace) -> None:
    path = Path(options.source)
    is_file = os.access(path, os.F_OK) or path.suffix == ".jsonl" or "/" in options.source
    path = path if is_file else find_transcript(options.source)
    if options.markdown:
        is_shown = sys.stdout.isatty()
        for block in export(path, Home.find().state, embeds_images=not is_shown):
            print(printing.inert(block) if is_shown else block, end="")
        return
    with open_transcript(path) as transcript:
        whole = msgspec.to_builtins(transcript.whole())
    whole["decisions"] = msgspec.to_builtins(read_decisions(whole["session"], Home.find().state))
    if options.json:
        printing.print_json(whole)
    else:
        print(printing.inert(f"Session {whole['session']}  {whole['cwd'] or ''}"))
        print(*printing.thread_lines(whole["thread"], whole["decisions"]), sep="\n")
