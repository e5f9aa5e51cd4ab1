"""Journals of another agent's sessions, made by the real writer from the events that a driver would apply."""

import contextlib
import itertools
import json
import os
import time
from unittest import mock

from etabli.protocol.private.run_folder import OWNER_VARIABLE, Launch, journal_file
from etabli.protocol.run import Run
from etabli.protocol.state import Queued, RunState
from etabli.protocol.thread import Prompt, Text, Tool
from etabli.workers.drivers.acp.journal.log import JournalLog
from etabli.workers.drivers.acp.journal.opening import stored_state
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.run.live_state import LiveState
from etabli.workers.state import events

SESSION = "0b7a6a4e-5d0c-4c59-9b53-6f0d3c1e2a77"
_ids = itertools.count()


class Writing:
    """One waking of a run. Its clock moves only when it is told to, and starts an hour ago."""

    def __init__(self, state, cwd, session=SESSION, agent="codex", model="gpt-5.5", now=None):
        self.path, self.now = journal_file(state, session), now or time.time() - 3600
        run = Run(run="r", cwd=str(cwd), opened_at=self.now, agent=agent, model=model)
        resume = session if self.path.exists() else None
        launch = Launch(resume=resume, new_session=session, idle_timeout=1, request_timeout=1)
        with mock.patch.dict(os.environ, {OWNER_VARIABLE: str(state)}):
            opened = stored_state(session, run) if resume else RunState(run=run)
            self.live = LiveState(opened, lambda: self.now)
            self.journal = Journal(self.live, launch)
        self.state, self.apply = self.live.state, self.journal.apply

    def prompt(self, text, images=()):
        id = f"p{next(_ids)}"
        item = Prompt(id, text, self.journal.keep_images(id, images))
        self.apply([events.TurnStarted(Queued(id, text), self.now), events.ItemPlaced(item)])
        return id

    def say(self, *pieces, finishes=True):
        id = f"t{next(_ids)}"
        self.apply(events.ItemPlaced(Text(id, "", streaming=True)))
        for piece in pieces:
            self.apply(events.TextAppended(id, piece))
        if finishes:
            self.apply(events.ItemUpdated(id, {"streaming": False}))
        return id

    def call(self, tool, input, result="", failed=False, seconds=0, doing=lambda: None):
        id = f"c{next(_ids)}"
        self.apply(events.ItemPlaced(Tool(id, str(next(iter(input.values()))), tool, input)))
        doing()
        self.now += seconds
        if result is not None:
            self.apply(events.ItemUpdated(id, {"result": result, "failed": failed}))
        return id

    def end(self, tokens=None, total_cost=None):
        if tokens:
            self.journal.count_tokens(tokens)
        if total_cost is not None:
            self.apply(events.Reported(cost=total_cost))
        self.apply(events.TurnEnded("done"))

    def turn(self, prompt, answer, **spent):
        self.prompt(prompt)
        self.now += 1
        self.say(answer)
        self.end(**spent)
        return self

    def read(self, how=lambda log: log.whole().thread):
        with JournalLog.open(self.path) as log:
            return how(log)


def journalled_prompts(instance, session="*"):
    """The ids of the prompts in the journals, read without the product's own reader."""
    ids = []
    for file in instance.state.glob(f"journals/{session}.jsonl"):
        for text in file.read_bytes().split(b"\n"):
            with contextlib.suppress(ValueError):  # A kill can tear a line.
                if (line := json.loads(text))["line"] == "added" and line["item"]["kind"] == "prompt":
                    ids.append(line["item"]["id"])
    return ids
