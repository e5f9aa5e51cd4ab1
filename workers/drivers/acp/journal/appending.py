"""Adds lines to a journal's file. What the disk will not take is held, and offered again."""

import os
from pathlib import Path

from etabli.protocol.limits import MIB
from etabli.protocol.private.disk import open_private, sync_path

# On a disk that stays full, lines beyond this much are dropped, so that the worker's memory is bounded.
_MOST_HELD_BYTES = 32 * MIB


class Appender:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_failed = False
        self.has_lost_lines = False
        self._held = bytearray()
        # How much of the first held line is in the file already, and the file's size just after that.
        self._cut: tuple[int, int] | None = None
        self._are_folders_synced = False

    @property
    def is_behind(self) -> bool:
        return bool(self._held)

    def add(self, line: bytes) -> None:
        if self.has_failed and len(self._held) + len(line) > _MOST_HELD_BYTES:
            self.has_lost_lines = True
        else:
            self._held += line

    def write(self) -> None:
        """Hands the held lines to the system, where they outlast this process. Raises OSError."""
        if not self._held:
            return
        self.has_failed = True
        descriptor = self._open()
        try:
            self._write_to(descriptor)
        finally:
            os.close(descriptor)
        self.has_failed = False

    def sync(self) -> None:
        """Waits for the disk, so that what was written outlasts a power cut."""
        sync_path(self.path)
        if not self._are_folders_synced:
            sync_path(self.path.parent)
            sync_path(self.path.parent.parent)
            self._are_folders_synced = True

    def _open(self) -> int:
        try:
            return open_private(self.path, os.O_RDWR | os.O_APPEND)
        except FileNotFoundError:
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
            return open_private(self.path, os.O_RDWR | os.O_APPEND)

    def _write_to(self, descriptor: int) -> None:
        while self._held:
            size = os.fstat(descriptor).st_size
            done = self._cut[0] if self._cut and self._cut[1] == size else 0
            if size and not done and os.pread(descriptor, 1, size - 1) != b"\n":
                # A crash has torn the last line. Without this break, it would take the next one with it.
                size += os.write(descriptor, b"\n")
            written = os.write(descriptor, self._held[done:] if done else self._held)
            whole = self._held.rfind(b"\n", 0, done + written) + 1
            del self._held[:whole]
            self._cut = done + written - whole, size + written
