"""A run's state, changed only in ways that patches can tell."""

from typing import Any, Literal

from msgspec.structs import replace

from etabli.protocol.limits import WINDOW_ITEMS
from etabli.protocol.patches import Append, Patch, Remove, Set, Update, Upsert
from etabli.protocol.state import Alert, RunState
from etabli.protocol.thread import Item, Window
from etabli.workers.state.window import window_start

ListKey = Literal[
    "thread", "requests", "decisions", "queue", "background", "agents", "timers", "tasks", "rate_limits"
]
Key = ListKey | Literal["run", "earlier", "turn", "last_turn", "alert", "context", "cost", "commands_seq"]


class Store:
    """Elements are frozen, so a patch keeps the value that it was made with."""

    def __init__(self, state: RunState) -> None:
        self.state = state
        self._patches: list[Patch] = []

    def take_patches(self) -> list[Patch]:
        patches, self._patches = self._patches, []
        return patches

    def set(self, key: Key, value: object) -> None:
        if getattr(self.state, key) != value:
            setattr(self.state, key, value)
            self._patches.append(Set(key, list(value) if isinstance(value, list) else value))

    def set_run(self, **fields: object) -> None:
        self.set("run", replace(self.state.run, **fields))

    def offer_alert(self, alert: Alert) -> None:
        """It gives way to the warning that text was lost."""
        if self.state.alert is None or self.state.alert.code != "not_stored":
            self.set("alert", alert)

    def clear_alert(self, *codes: str) -> None:
        if self.state.alert and self.state.alert.code in codes:
            self.set("alert", None)

    def find(self, key: ListKey, id: str) -> Any:
        elements, index = self._locate(key, id)
        return None if index is None else elements[index]

    def index(self, key: ListKey, id: str) -> int | None:
        return self._locate(key, id)[1]

    def upsert(self, key: ListKey, element: Any, before: str | None = None) -> None:
        elements, index = self._locate(key, element.id)
        if index is None:
            place = None if before is None else self._locate(key, before)[1]
            elements.insert(len(elements) if place is None else place, element)
        else:
            elements[index] = element
        self._patches.append(Upsert(key, element, before))

    def update(self, key: ListKey, id: str, /, **fields: object) -> None:
        elements, index = self._locate(key, id)
        if index is not None:
            elements[index] = replace(elements[index], **fields)
        # A client can hold items that have left our window.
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

    def set_thread(self, items: list[Item], earlier: bool) -> None:
        """Told even if ours is the same, since trimming can have changed it without telling the clients."""
        self.state.thread, self.state.earlier = items, earlier
        self._patches += Set("thread", list(items)), Set("earlier", earlier)

    def trim_thread(self) -> None:
        """Forgets what has left the window. Clients keep what they have, so there is no patch."""
        if len(self.state.thread) >= 2 * WINDOW_ITEMS:
            window = self.window()
            self.state.thread, self.state.earlier = window.thread, window.earlier

    def window(self) -> Window:
        start = window_start(self.state.thread)
        return Window(
            self.state.thread[start:], self.state.earlier or start > 0, decisions=self.state.decisions
        )

    def snapshot(self) -> RunState:
        window = self.window()
        return replace(self.state, thread=window.thread, earlier=window.earlier)

    def _locate(self, key: ListKey, id: str) -> tuple[list[Any], int | None]:
        elements: list[Any] = getattr(self.state, key)
        # From the end, where the streaming item is.
        for index in range(len(elements) - 1, -1, -1):
            if elements[index].id == id:
                return elements, index
        return elements, None
