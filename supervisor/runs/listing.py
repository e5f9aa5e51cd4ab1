"""The list of runs, as one client follows it: all of it once, then only what has changed."""

from collections.abc import Callable

import msgspec
from msgspec.structs import asdict

from etabli.protocol.events import Listing, ListingChanged
from etabli.protocol.run import Run


class ListingFeed:
    def __init__(
        self, every_run: Callable[[], list[Run]], find: Callable[[str], Run | None], wake: Callable[[], None]
    ) -> None:
        self._every_run = every_run
        self._find = find
        self._wake = wake
        self._has_begun = False
        # What the client knows of each run that has changed since. So a slow client costs one entry a run.
        self._known: dict[str, Run | None] = {}

    def note(self, run: str, before: Run | None) -> None:
        self._known.setdefault(run, before)
        self._wake()

    def take(self) -> list[bytes]:
        known, self._known = self._known, {}
        if not self._has_begun:
            self._has_begun = True
            return [msgspec.json.encode(Listing([run for run in self._every_run() if run.is_listed]))]
        event = ListingChanged([], {}, [])
        for id, before in known.items():
            found = self._find(id)
            now = found if found and found.is_listed else None
            if now and not before:
                event.added.append(now)
            elif before and not now:
                event.removed.append(id)
            elif now and before != now:
                fields = asdict(now).items()
                event.changed[id] = {name: value for name, value in fields if value != getattr(before, name)}
        return [msgspec.json.encode(event)] if event.added or event.changed or event.removed else []
