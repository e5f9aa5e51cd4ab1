"""What a run that resumes a session reads of its journal."""

import contextlib
import os
from collections.abc import Iterator

from msgspec.structs import replace

from etabli.protocol.private.disk import state_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import Alert, RunState
from etabli.workers.drivers.acp.journal.lines import Facts, journal_path
from etabli.workers.drivers.acp.journal.thread import StoredThread
from etabli.workers.run.decision_log import decisions_in


@contextlib.contextmanager
def _opened(session: str) -> Iterator[StoredThread]:
    if not os.path.lexists(path := journal_path(state_folder(), session)):
        raise Refusal("unknown_session", session)
    with StoredThread.open(path) as stored:
        yield stored


def stored_facts(session: str) -> Facts:
    with _opened(session) as stored:
        return stored.facts


def stored_state(session: str, run: Run) -> RunState:
    with _opened(session) as stored:
        facts, window = stored.facts, stored.window(None, {})
        run = replace(run, agent=facts.agent or run.agent, title=run.title if run.named else stored.title())
    if not window.thread:
        raise Refusal("unknown_session", session)
    return RunState(
        run=run,
        thread=window.thread,
        earlier=window.earlier,
        decisions=decisions_in(window, session),
        turns=window.turns,
        tasks=facts.tasks,
        context=facts.context,
        cost=facts.cost,
        alert=None if facts.cwd in ("", run.cwd) else Alert("other_folder", facts.cwd),
    )
