"""What each turn of a session cost, by the agent's own count. No transcript has it, so a run notes it.

A failure only leaves a cost out of a turn's summary, so it is not reported.
"""

import contextlib
import os
from pathlib import Path

import msgspec
from msgspec.structs import replace

from etabli.protocol.private.disk import open_private, state_folder
from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.thread import TurnSummary

# In US dollars, by the `item` of each turn's summary.
Costs = dict[str, float]


class _Line(msgspec.Struct):
    version: int
    costs: Costs


def _file(session: str) -> Path:
    if not is_plain_id(session):
        raise FileNotFoundError(session)
    return state_folder() / "turns" / f"{session}.jsonl"


def read_costs(session: str) -> Costs:
    costs: Costs = {}
    with contextlib.suppress(OSError, KeyError), _file(session).open("rb") as file:
        for line in file:
            with contextlib.suppress(ValueError):
                costs |= msgspec.json.decode(line, type=_Line).costs
    return costs


def note_cost(session: str, item: str, dollars: float, forked_from: str | None) -> None:
    """A fork's first note also copies the costs of its source, whose items it has under the same ids."""
    with contextlib.suppress(OSError):
        path = _file(session)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        inherited = read_costs(forked_from) if forked_from and not path.exists() else {}
        with os.fdopen(open_private(path, os.O_WRONLY | os.O_APPEND), "ab") as file:
            # The line break comes first, to end a line that a crash has cut.
            file.write(b"\n" + msgspec.json.encode(_Line(1, inherited | {item: dollars})))


def with_costs(turns: list[TurnSummary], costs: Costs) -> list[TurnSummary]:
    return [replace(turn, cost=costs.get(turn.item, turn.cost)) for turn in turns]
