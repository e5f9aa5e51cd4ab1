"""The clients that follow a run. Each gets a snapshot first, then every patch after it."""

from typing import Protocol


class Viewer(Protocol):
    def snapshot(self, seq: int, state: bytes) -> None: ...
    def patches(self, batch: bytes) -> None: ...


class Viewers:
    def __init__(self) -> None:
        # For each, whether it keeps the run from idle collection.
        self.protects: dict[Viewer, bool] = {}
        # Those that get no patches until their next snapshot.
        self.waiting: set[Viewer] = set()

    def join(self, viewer: Viewer, *, protects: bool) -> None:
        self.protects[viewer] = protects
        self.waiting.add(viewer)

    def all_await_snapshot(self) -> None:
        self.waiting = set(self.protects)

    def leave(self, viewer: Viewer) -> None:
        self.protects.pop(viewer, None)
        self.waiting.discard(viewer)

    def snapshot(self, seq: int, state: bytes) -> None:
        served, self.waiting = self.waiting, set()
        for viewer in served:
            viewer.snapshot(seq, state)

    def patches(self, batch: bytes) -> None:
        for viewer in self.protects.keys() - self.waiting:
            viewer.patches(batch)
