"""Changes a state for the reducer, and records each change as the patch that tells clients of it."""

from typing import Any, Literal

from msgspec.structs import replace

from etabli.protocol.patches import Append, Patch, Remove, Set, Update, Upsert
from etabli.protocol.state import RunState
from etabli.workers.state.lookup import index_of

ListKey = Literal["thread", "requests", "decisions", "turns", "queue", "background"]


class Store:
    """Elements are frozen, so a patch keeps the value that it was made with."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._patches: list[Patch] = []

    def take_patches(self) -> list[Patch]:
        patches, self._patches = self._patches, []
        return patches

    def set(self, key: str, value: object, *, even_if_equal: bool = False) -> None:
        if even_if_equal or getattr(self._state, key) != value:
            setattr(self._state, key, value)
            self._patches.append(Set(key, list(value) if isinstance(value, list) else value))

    def upsert(self, key: ListKey, element: Any, before: str | None = None) -> None:
        elements, index = self._locate(key, element.id)
        if index is None:
            place = index_of(elements, before) if before else None
            elements.insert(len(elements) if place is None else place, element)
        else:
            elements[index] = element
        self._patches.append(Upsert(key, element, before))

    def update(self, key: ListKey, id: str, /, **fields: object) -> None:
        elements, index = self._locate(key, id)
        if index is not None:
            if not fields.keys() <= set(elements[index].__struct_fields__):
                return  # An agent has given one id to items of two kinds.
            elements[index] = replace(elements[index], **fields)
        # Sent even if we lack the element: a client can hold items that have left our window.
        self._patches.append(Update(key, id, fields))

    def append(self, key: ListKey, id: str, text: str) -> None:
        elements, index = self._locate(key, id)
        if index is not None:
            elements[index] = replace(elements[index], text=elements[index].text + text)
        self._patches.append(Append(key, id, text))

    def remove(self, key: ListKey, id: str) -> None:
        elements, index = self._locate(key, id)
        if index is not None:
            del elements[index]
            self._patches.append(Remove(key, id))

    def _locate(self, key: ListKey, id: str) -> tuple[list[Any], int | None]:
        elements: list[Any] = getattr(self._state, key)
        return elements, index_of(elements, id)
