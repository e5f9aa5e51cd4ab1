"""What the tests of an upgrade share."""

import signal

from tests.support.instance import CHECKOUT_COMMAND
from tests.support.scripts import script, write


def serve_with_present_code(service, ending=signal.SIGHUP):
    """Replaces the released supervisor, and gives a tab on the new one. A hang-up leaves the runs alive."""
    service.signal(ending)
    service.executable = CHECKOUT_COMMAND
    return service.start().tab()


def leave_waiting(service, tab, run):
    """Leaves the run with a finished turn, a request to write `a` and a queued message, whose id it gives."""
    tab.turn(run, "walnut")
    tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    # A terminal's thread is read from the transcript.
    if not (state := tab.state(run))["run"]["terminal"]:
        service.until_stored(state)
    return tab.send(run, "queued")


def without_additions(present, released):
    """The present JSON value without the keys that the released one lacks, since keys may be added."""
    if isinstance(present, dict) and isinstance(released, dict):
        return {key: without_additions(present[key], released[key]) for key in present if key in released}
    if isinstance(present, list) and isinstance(released, list) and len(present) == len(released):
        return list(map(without_additions, present, released))
    return present


def assert_kept(present, released):
    assert without_additions(present, released) == released
