"""When to try a machine again, and how long to wait for it."""

from typing import NamedTuple

from etabli.protocol.refusals import RefusalCode

# These pass by themselves. The others need a person, and a host can ban whoever keeps failing to log in.
_PASSING: tuple[RefusalCode, ...] = ("link_lost", "link_stalled", "host_silent", "host_unknown", "ssh_failed")
_EAGER_SECONDS = 300
_EAGER_PAUSE, _CALM_PAUSE = 0.5, 10
_FIRST_LONG_PAUSE, _LAST_LONG_PAUSE = 30, 900
# TCP repeats an unanswered call ever more slowly, so a new call finds a mended network sooner.
_QUICK_CALL, PATIENT_CALL = 2, 10
_PATIENT_EVERY = 12


class Retry(NamedTuple):
    pause: float
    connect_seconds: int


def retry_after(code: RefusalCode, failures: int, out_for: float) -> Retry:
    """`failures` counts those in a row that had this code, the last included."""
    if code not in _PASSING:
        return Retry(min(_FIRST_LONG_PAUSE * 2 ** min(failures - 1, 10), _LAST_LONG_PAUSE), PATIENT_CALL)
    if out_for > _EAGER_SECONDS:
        return Retry(_CALM_PAUSE, PATIENT_CALL)
    # A host that is only slow must get through too.
    return Retry(_EAGER_PAUSE, _QUICK_CALL if failures % _PATIENT_EVERY else PATIENT_CALL)
