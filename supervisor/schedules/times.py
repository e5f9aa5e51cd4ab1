"""The times of a cron line in a zone, as seconds since the epoch."""

import contextlib
import itertools
import warnings
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from etabli.protocol.limits import MISSED_COUNTED, MISSED_LISTED
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.schedules import Firing

_UPCOMING = 5
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Refusal("bad_schedule", f"no time zone is named “{name}”; one is Europe/Paris") from error


def local_zone() -> str:
    """UTC on a machine that names no zone."""
    import tzlocal

    with contextlib.suppress(LookupError, ValueError, OSError, Refusal), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return zone_named(tzlocal.get_localzone_name() or "UTC").key
    return "UTC"


class Overdue(NamedTuple):
    missed: list[Firing]
    latest: float


class Cron:
    def __init__(self, line: str, zone: str) -> None:
        self._zone = zone_named(zone)
        self._given = " ".join(line.split())
        self._line = _NICKNAMES.get(self._given.lower(), self._given)
        if len(self._line.split()) not in (5, 6):
            raise Refusal(
                "bad_schedule",
                f"the cron line “{line}” needs five fields: minute, hour, day, month and weekday",
            )
        try:
            self._parsed = CronSim(self._line, datetime.fromtimestamp(0, self._zone))
        except CronSimError as error:
            field = str(error).removeprefix("Bad ")
            raise Refusal("bad_schedule", f"the cron line “{line}” has an impossible {field}") from error

    @property
    def words(self) -> str:
        return self._parsed.explain()

    @property
    def is_fast(self) -> bool:
        """Whether it fires several times within a minute."""
        return len(self._parsed.seconds) > 1

    def after(self, moment: float) -> Iterator[float]:
        # Skip times that are not later. In the hour that repeats when the clocks go back, cronsim can give a
        # time from that hour's first pass.
        for time in CronSim(self._line, datetime.fromtimestamp(moment, self._zone)):
            if time.timestamp() > moment:
                yield (moment := time.timestamp())

    def upcoming(self, moment: float) -> tuple[float, ...]:
        if times := tuple(itertools.islice(self.after(moment), _UPCOMING)):
            return times
        raise Refusal("bad_schedule", f"the cron line “{self._given}” never fires")

    def overdue(self, due: float, now: float) -> Overdue:
        """The occurrences from `due` to `now`. However many they are, the work and the rows are bounded."""
        most = MISSED_COUNTED + MISSED_LISTED + 1
        times = [due, *itertools.islice(self._between(due, now), most)]
        last = deque(times, maxlen=MISSED_LISTED + 2)
        if len(times) > most:
            backwards = CronSim(self._line, datetime.fromtimestamp(now, self._zone), reverse=True)
            start = min(time.timestamp() for time in itertools.islice(backwards, 2 * MISSED_LISTED))
            last.extend(self._between(max(start, times[-1]), now))
        latest = last.pop()
        missed = [Firing(at=at, result="missed") for at in last]
        if (folded := min(MISSED_COUNTED, len(times) - MISSED_LISTED - 1)) > 1:
            missed[0] = Firing(at=due, result="missed", count=folded, until=missed[0].at)
        return Overdue(missed, latest)

    def _between(self, moment: float, now: float) -> Iterator[float]:
        return itertools.takewhile(lambda at: at <= now, self.after(moment))
