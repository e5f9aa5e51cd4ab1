"""The costs that the CLI reports, by model.

It writes them to a transcript only as it exits. Until then a run's worker keeps the latest
in the state folder.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from etabli.protocol.private.disk import Slate, state_folder
from etabli.workers.drivers.claude.files import is_plain_id
from etabli.workers.drivers.claude.transcript.charges import count_of
from etabli.workers.drivers.price_list import Counts

_FOLDER = "costs"
_VERSION = 1
_SESSIONS_KEPT = 100
_MOST_DOLLARS = 10**9
_COUNTS = (
    "inputTokens",
    "outputTokens",
    "cacheReadInputTokens",
    "cacheCreationInputTokens",
    "cacheCreationEphemeral1hInputTokens",
    "webSearchRequests",
)
# What a provider, a release date or the size of the window adds to a model's name.
_DRESSING = re.compile(r"^.*[./](?=claude-)|(?:[-@]\d{8})?(?:-v\d+(?::\d+)?)?(?:\[\w+\])?$")


class Reported(NamedTuple):
    model: str
    counts: Counts
    dollars: float


def bare_name(model: str) -> str:
    return _DRESSING.sub("", model.lower())


def read_reported(model_usage: object) -> Iterator[Reported]:
    """Without the costs that the CLI says are a guess."""
    for model, figures in model_usage.items() if isinstance(model_usage, dict) else ():
        if isinstance(figures, dict) and figures.get("costBasis") != "unknown":
            dollars = figures.get("costUSD")
            if isinstance(dollars, int | float) and 0 < dollars < _MOST_DOLLARS:
                yield Reported(model, Counts(*(count_of(figures.get(key)) for key in _COUNTS)), dollars)


def note_costs(session: str, model_usage: object) -> None:
    """A failure costs only an estimate, so it is not reported."""
    if not (is_plain_id(session) and any(read_reported(model_usage))):
        return
    with contextlib.suppress(OSError, KeyError):
        folder = state_folder() / _FOLDER
        folder.mkdir(mode=0o700, exist_ok=True)
        is_new = not (folder / session).exists()
        Slate(folder / session).write(json.dumps({"version": _VERSION, "models": model_usage}).encode())
        if is_new:
            for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_SESSIONS_KEPT]:
                old.unlink()


def noted_costs(state: Path) -> dict[str, object]:
    """By session."""
    with contextlib.suppress(OSError):
        notes = {path.name: json.loads(Slate(path).read() or b"{}") for path in (state / _FOLDER).iterdir()}
        return {session: note["models"] for session, note in notes.items() if note.get("version") == _VERSION}
    return {}
