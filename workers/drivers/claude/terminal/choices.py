"""Finds a `/model` or `/effort` that the person typed.

The run keeps it, since the CLI forgets it on resuming.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from etabli.protocol.modes import EFFORTS
from etabli.protocol.thread import Command, Item, Notice
from etabli.workers.state.events import RunUpdated

_EFFORT_SET = re.compile(r"Set effort level to (\w+)")


def typed_choices(items: Iterable[Item]) -> Iterator[RunUpdated]:
    """Yields only the choices that the CLI says it has applied."""
    for command, answer in itertools.pairwise(items):
        if not (isinstance(command, Command) and isinstance(answer, Notice)):
            continue
        match command.text.split():
            case ["/model", model] if answer.text.startswith("Set model to"):
                yield RunUpdated(model=model, next_model=model, confirmed=False)
            case ["/effort", "auto"]:
                yield RunUpdated(effort=None)
            case ["/effort", *_] if level := _EFFORT_SET.match(answer.text):
                yield from (RunUpdated(effort=each) for each in EFFORTS if each == level[1])
