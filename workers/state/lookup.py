"""Finds the elements of a state's lists by their ids."""

from collections.abc import Sequence
from typing import Protocol, TypeVar


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Element = TypeVar("Element", bound=_HasId)


def index_of(elements: Sequence[_HasId], id: str | None) -> int | None:
    # Searches from the end, since most lookups are for the item that is streaming.
    for index in range(len(elements) - 1, -1, -1):
        if elements[index].id == id:
            return index
    return None


def find(elements: Sequence[Element], id: str | None) -> Element | None:
    return None if (index := index_of(elements, id)) is None else elements[index]


def by_id(elements: Sequence[Element]) -> dict[str, Element]:
    return {element.id: element for element in elements}
