"""When to try a machine again, and how long to wait for it."""

from typing import NamedTuple

from etabli.protocol.refusals import RefusalCode

# These failures usually end with no help, so the machine is tried again soon.
_PASSING: tuple[RefusalCode, ...] = ("link_lost", "link_stalled", "host_silent", "host_unknown", "ssh_failed")
# These are retried slowly, since a host can ban whoever keeps failing to log in.
_AT_LOGIN: tuple[RefusalCode, ...] = ("key_refused", "key_locked", "host_key_unknown", "host_key_changed")
_EAGER_SECONDS = 300
_EAGER_PAUSE, _CALM_PAUSE = 0.4, 10
_FIRST_PAUSE, _FIRST_PAUSE_AT_LOGIN, _LONGEST_PAUSE = 1, 120, 900
# Somebody can start its service again at any time.
_LONGEST_PAUSE_IF_STOPPED = 30
# Seconds that ssh gets to connect. TCP retries an unanswered connection ever more slowly, so short attempts
# notice a mended network sooner.
_QUICK_CALL, PATIENT_CALL = 2, 10
_PATIENT_EVERY = 12
# Once a link has lasted this long, the count of failures starts again.
STEADY_SECONDS = 60
# The pause between two attempts, over all machines. A laptop that leaves its network loses every link at
# once, and would start every ssh at once.
CALL_SPACING_SECONDS = 0.1


class Retry(NamedTuple):
    pause: float
    connect_seconds: int
    # The pause is long only because nobody has asked for the machine lately.
    is_calm: bool = False


def retry_after(code: RefusalCode, failures: int, idle_for: float) -> Retry:
    """`failures` counts those in a row that had this code, the last included. `idle_for` is the time since
    the machine was lost, or last asked for."""
    if code not in _PASSING:
        first = _FIRST_PAUSE_AT_LOGIN if code in _AT_LOGIN else _FIRST_PAUSE
        longest = _LONGEST_PAUSE_IF_STOPPED if code == "machine_stopped" else _LONGEST_PAUSE
        return Retry(min(first * 2 ** min(failures - 1, 10), longest), PATIENT_CALL)
    if idle_for > _EAGER_SECONDS:
        return Retry(_CALM_PAUSE, PATIENT_CALL, is_calm=True)
    # Give one attempt in twelve the long timeout, so that a host that is only slow gets through too.
    return Retry(_EAGER_PAUSE, _QUICK_CALL if failures % _PATIENT_EVERY else PATIENT_CALL)
