"""Generic changes to a run's state. `key` is a field of the state; list elements go by their `id`.

A change to an element that the client does not hold is ignored: it is outside its window.
"""

from typing import Any

from msgspec import Struct


class _Patch(Struct, frozen=True, tag_field="op", tag=str.lower):
    key: str


class Set(_Patch, frozen=True):
    value: Any


class Upsert(_Patch, frozen=True, omit_defaults=True):
    """Replaces the element that has the same id, or adds it: before that element, or at the end."""

    value: Any
    before: str | None = None


class Update(_Patch, frozen=True):
    id: str
    fields: dict[str, Any]


class Append(_Patch, frozen=True):
    """Adds to the element's `text`."""

    id: str
    text: str


class Remove(_Patch, frozen=True):
    id: str


Patch = Set | Upsert | Update | Append | Remove


def _index(elements: list[dict[str, Any]], id: str) -> int | None:
    return next((index for index in reversed(range(len(elements))) if elements[index]["id"] == id), None)


def apply_patch(state: dict[str, Any], patch: Patch) -> None:
    """Changes a state decoded from JSON, in place."""
    if isinstance(patch, Set):
        state[patch.key] = patch.value
        return
    elements = state[patch.key]
    index = _index(elements, patch.value["id"] if isinstance(patch, Upsert) else patch.id)
    match patch:
        case Upsert() if index is None:
            place = len(elements) if patch.before is None else _index(elements, patch.before)
            if place is not None:
                elements.insert(place, patch.value)
        case _ if index is None:
            pass
        case Upsert():
            elements[index] = patch.value
        case Update():
            elements[index].update(patch.fields)
        case Append():
            elements[index]["text"] += patch.text
        case Remove():
            del elements[index]
