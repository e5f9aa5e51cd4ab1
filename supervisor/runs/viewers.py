"""The clients that follow a run. Each gets a snapshot first, then every patch after it."""

from typing import Protocol


class Viewer(Protocol):
    def snapshot(self, seq: int, state: bytes) -> None: ...
    def patches(self, batch: bytes) -> None: ...


class Viewers:
    def __init__(self) -> None:
        self._following: set[Viewer] = set()
        self.waiting: set[Viewer] = set()
        self.protecting: set[Viewer] = set()
        # Whether a snapshot is being made for them from what is stored.
        self.awaits_stand_in = False

    def join(self, viewer: Viewer, *, protects: bool) -> None:
        if protects:
            self.protecting.add(viewer)
        self._following.discard(viewer)
        self.waiting.add(viewer)

    def all_await_snapshot(self) -> None:
        self.waiting |= self._following
        self._following.clear()

    def leave(self, viewer: Viewer) -> None:
        self._following.discard(viewer)
        self.waiting.discard(viewer)
        self.protecting.discard(viewer)

    def snapshot(self, seq: int, state: bytes) -> None:
        served, self.waiting = self.waiting, set()
        self._following |= served
        for viewer in served:
            viewer.snapshot(seq, state)

    def patches(self, batch: bytes) -> None:
        for viewer in self._following:
            viewer.patches(batch)
