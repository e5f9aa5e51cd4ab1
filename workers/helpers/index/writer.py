"""A thread that makes the writes to one database, in order, each in a transaction of its own."""

import contextlib
import queue
import sqlite3
import threading
from collections.abc import Callable, Iterator

Write = Callable[[sqlite3.Connection], object]

# Several writes can wait, so that the scan goes on while the thread does something long, such as a merge.
_MOST_UNFINISHED = 8
_WAIT_SECONDS = 0.005


class Writer:
    """`begin` and `finish` are generators that pause while they wait. Both raise the error of any write."""

    def __init__(self, connection: sqlite3.Connection, *, is_shared: bool) -> None:
        """If the connection is also used for reading, there is no thread, and each write is made at once."""
        self._sql = connection
        self._is_shared = is_shared
        self._writes: queue.SimpleQueue[Write | None] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._unfinished = 0
        self._failure: Exception | None = None
        # With an executor, the process could not end until every waiting write was made.
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def begin(self, write: Write) -> Iterator[None]:
        yield from self._wait(_MOST_UNFINISHED - 1)
        self._unfinished += 1
        if self._is_shared:
            self._make(write)
            return
        self._writes.put(write)
        if not self._thread.is_alive():
            self._thread.start()

    def finish(self) -> Iterator[None]:
        return self._wait(0)

    def close(self) -> None:
        """Abandons the writes that are not finished."""
        if self._thread.is_alive():
            self._failure = sqlite3.OperationalError("closed")
            self._sql.interrupt()
            self._writes.put(None)
            self._thread.join()
        self._sql.close()

    def _wait(self, unfinished: int) -> Iterator[None]:
        """Pauses until at most that many writes are unfinished."""
        while self._unfinished > unfinished:
            with contextlib.suppress(queue.Empty):
                self._finished.get(timeout=_WAIT_SECONDS)
                self._unfinished -= 1
            yield
        if self._failure:
            raise self._failure

    def _serve(self) -> None:
        while write := self._writes.get():
            self._make(write)

    def _make(self, write: Write) -> None:
        try:
            # Each write builds on the one before, so none is made after one has failed.
            if not self._failure:
                with self._sql:
                    self._sql.execute("BEGIN IMMEDIATE")
                    write(self._sql)
        except Exception as error:
            self._failure = error
        self._finished.put(None)
