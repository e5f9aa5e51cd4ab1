"""A run as another machine describes it. That machine can be of a later version, or lie."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, get_args

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.drivers import Capability
from etabli.protocol.limits import NEVER, PATH_CHARS
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run

_Fields = dict[str, Any]
_Kind = TypeVar("_Kind")

_ID = re.compile(r"[0-9A-Za-z-]{1,64}")
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Run)}
_CAPABILITIES = get_args(Capability)
_LINES = ("title", "activity", "cwd", "repository", "worktree", "session", "agent", "agent_title")
_TIMES = [name for name in _TYPES if name.endswith(("_at", "_since"))]
# The latest time that is still in the year 9999 in every time zone.
_LAST_DATE = NEVER - 24 * 3600
# A batch takes a few milliseconds. In one piece, the longest listing would hold up every token for a third of
# a second.
_BATCH_ROWS = 100


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def cited_by(run: Run) -> set[str]:
    return {run.run, run.work, run.successor or run.run}


def in_batches(items: Iterable[_Kind]) -> Iterator[list[_Kind]]:
    rest = iter(items)
    while batch := list(itertools.islice(rest, _BATCH_ROWS)):
        yield batch


async def rows_from(listed: list[msgspec.Raw], machine: str) -> list[Run]:
    runs: list[Run] = []
    for batch in in_batches(listed):
        await trio.lowlevel.checkpoint()
        runs += (row_from(each, machine) for each in batch)
    return runs


def row_from(raw: msgspec.Raw, machine: str, before: Run | None = None) -> Run:
    """With `before`, the fields are only those that have changed. A value that this version does not know,
    such as a new outcome, gives way to the field's default."""
    fields = msgspec.json.decode(raw, type=_Fields)
    fields = (msgspec.to_builtins(before) if before else {}) | fields | {"machine": machine}
    if isinstance(capabilities := fields.get("capabilities"), list):
        fields["capabilities"] = [each for each in capabilities if each in _CAPABILITIES]
    run = _converted(fields, Run) or _converted(_understood(fields), Run)
    if not run or not all(map(is_id, cited_by(run))) or (before and before.run != run.run):
        raise Refusal("link_garbled", "it listed a run that cannot be read")
    return _fit_to_draw(run)


def _fit_to_draw(run: Run) -> Run:
    """Cuts long texts and clamps times. Every page draws these rows, so one machine's absurd value must not
    break it."""
    lines = {name: text[:PATH_CHARS] for name in _LINES if (text := getattr(run, name))}
    times = {name: _as_date(at) for name in _TIMES if (at := getattr(run, name))}
    ending = run.ending and replace(run.ending, at=_as_date(run.ending.at))
    return replace(run, **lines, **times, ending=ending)


def _as_date(at: float) -> float:
    return min(max(at, 0), _LAST_DATE)


def _converted(value: object, kind: type[_Kind]) -> _Kind | None:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return None


def _understood(fields: _Fields) -> _Fields:
    known = fields.keys() & _TYPES.keys()
    return {name: value for name in known if (value := _converted(fields[name], _TYPES[name])) is not None}
