"""A run as another machine describes it. That machine can be of a later version, or lie."""

import re
from typing import Any, TypeVar, get_args

import msgspec

from etabli.protocol.drivers import Capability
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run

Fields = dict[str, Any]
_Kind = TypeVar("_Kind")

_ID = re.compile(r"[0-9A-Za-z-]{1,64}")
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Run)}
_CAPABILITIES = get_args(Capability)


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def cited_by(run: Run) -> set[str]:
    return {run.run, run.work, run.successor or run.run}


def row_from(fields: Fields, machine: str, before: Run | None = None) -> Run:
    """With `before`, the fields are only those that have changed. A value that this version does not know,
    such as a new outcome, gives way to the field's default."""
    fields = (msgspec.to_builtins(before) if before else {}) | fields | {"machine": machine}
    if isinstance(capabilities := fields.get("capabilities"), list):
        fields["capabilities"] = [each for each in capabilities if each in _CAPABILITIES]
    run = _converted(fields, Run) or _converted(_understood(fields), Run)
    if not run or not all(map(is_id, cited_by(run))) or (before and before.run != run.run):
        raise Refusal("link_garbled", "it listed a run that cannot be read")
    return run


def _converted(value: object, kind: type[_Kind]) -> _Kind | None:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return None


def _understood(fields: Fields) -> Fields:
    known = fields.keys() & _TYPES.keys()
    return {name: value for name in known if (value := _converted(fields[name], _TYPES[name])) is not None}
