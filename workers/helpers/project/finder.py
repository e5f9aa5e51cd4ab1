"""The search behind `@`. A query is only ever looked up in memory, so it cannot lead out of the folder."""

import itertools
import os
import threading
import time
from pathlib import Path

from etabli.protocol.limits import FILE_MATCHES, FOLDER_ENTRIES
from etabli.protocol.replies.listings import FoundFiles
from etabli.workers.helpers.project.listing import list_files
from etabli.workers.helpers.project.path_index import PathIndex
from etabli.workers.helpers.project.secret_files import is_secret

_FRESH_SECONDS = 2
# A large folder is listed less often, so that listing takes a small share of the time.
_REST_PER_SECOND_WORKED = 10
# How long a query waits for a new listing. A large folder takes longer, and the old listing answers.
_PATIENCE_SECONDS = 0.015
_FIRST_PATIENCE_SECONDS = 1


class Finder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listed: int | None = None
        self._index = PathIndex(())
        self._fresh_until = 0.0
        self._refreshing = threading.Thread()
        self._starting = threading.Lock()

    def find(self, query: str) -> FoundFiles:
        with self._starting:
            if time.monotonic() > self._fresh_until and not self._refreshing.is_alive():
                self._refreshing = threading.Thread(target=self._refresh, daemon=True)
                self._refreshing.start()
                self._refreshing.join(_FIRST_PATIENCE_SECONDS if self._listed is None else _PATIENCE_SECONDS)
        stale = self._refreshing.is_alive()
        query = query.removeprefix("./")
        children = self._index.children(query)
        most = FILE_MATCHES if children is None else FOLDER_ENTRIES
        found = self._index.search(query) if children is None else children
        paths = list(itertools.islice(filter(self._is_offered, found), most + 1))
        return FoundFiles(paths[:most], len(paths) > most, stale)

    def _refresh(self) -> None:
        began = time.monotonic()
        files = list_files(self._folder)
        if (listed := hash(tuple(files))) != self._listed:
            self._index = PathIndex(path for path in files if not is_secret(path))
            self._listed = listed
        now = time.monotonic()
        self._fresh_until = now + max(_FRESH_SECONDS, _REST_PER_SECOND_WORKED * (now - began))

    def _is_offered(self, path: str) -> bool:
        """Checks the disk: git still lists a deleted file, and a link can lead outside or to a secret."""
        try:
            path.encode()
            real = os.path.realpath(f"{self._folder}/{path}", strict=True)
        except (OSError, ValueError):
            return False
        inside = real.removeprefix(str(self._folder).rstrip("/") + "/")
        return inside != real and not is_secret(inside + "/" * path.endswith("/"))
