"""The file that a request would write, as it was when its card was drawn."""

import contextlib
import os
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from etabli.protocol.limits import REPLACED_BYTES
from etabli.protocol.requests import Request
from etabli.protocol.text import well_formed

# How much of a file a call writes.
Extent = Literal["whole", "part"]
WRITERS: dict[str, Extent] = {"Write": "whole", "Edit": "part", "MultiEdit": "part", "NotebookEdit": "part"}


class WrittenFile:
    def __init__(self, path: str, extent: Extent, cwd: str) -> None:
        self._path = Path(cwd, os.path.expanduser(path))  # noqa: PTH111
        self._extent = extent
        self._cwd = cwd
        self._shown_stamp: object = None

    def shown_in(self, request: Request) -> Request:
        """The request, with what it would replace now."""
        # Taken before the file is read, so that a change during the reading renews the request.
        self._shown_stamp = self._stamp()
        request = replace(request, leads_to=self.link_target())
        if self._extent == "part":
            return request
        return replace(request, overwrites=self.exists(), replaces=self.text())

    def exists(self) -> bool:
        return os.path.lexists(self._path)

    def has_changed(self) -> bool:
        return self._stamp() != self._shown_stamp

    def _stamp(self) -> object:
        """It includes the real path, since a link on the way can be made to lead elsewhere."""
        real, status = None, None
        with contextlib.suppress(OSError, ValueError):
            real = os.path.realpath(self._path)
            status = self._path.stat()
        return real, status and (status.st_ino, status.st_size, status.st_mtime_ns)

    def link_target(self) -> str | None:
        """The real path, if a link leads elsewhere. Links in the path of the run's folder do not count."""
        with contextlib.suppress(OSError, ValueError):
            real, named = Path(os.path.realpath(self._path)), Path(os.path.normpath(self._path))
            if named.is_relative_to(self._cwd):
                named = os.path.realpath(self._cwd) / named.relative_to(self._cwd)
            if real != named:
                shown: str = well_formed(str(real))
                return shown
        return None

    def text(self) -> str | None:
        """None if it is too large to show, or is not text."""
        with contextlib.suppress(OSError, ValueError):
            if self._path.is_file() and self._path.stat().st_size <= REPLACED_BYTES:
                return self._path.read_bytes().decode()
        return None
