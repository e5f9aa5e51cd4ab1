"""What schedules cost while they wait, and how near its time one fires."""

import signal
import time

from tests.bench.figures import Figure, median_time
from tests.support.waiting import until

_SCHEDULES = 1000
_ZONES = ("UTC", "Europe/Paris", "America/New_York", "Asia/Kolkata", "Australia/Sydney")
_PROMPT = "Read what was merged in module {} since yesterday, run its tests, and mend what fails. " * 4
_IDLE_SECONDS = 60
_FIRINGS = 10


def _memory_after_a_start(rig):
    rig.service.signal(signal.SIGTERM)
    rig.service.start()
    time.sleep(0.5)
    return rig.memory()


def _add_many(tab, run):
    """Each is months away, so that none fires meanwhile."""
    month = (time.gmtime().tm_mon + 5) % 12 + 1
    for number in range(_SCHEDULES):
        cron, zone = f"{number % 60} {number % 24} * {month} *", _ZONES[number % len(_ZONES)]
        tab.call("add_schedule", text=_PROMPT.replace("{}", str(number)), cron=cron, zone=zone, run=run)


def _lateness(rig, tab, run):
    """From an occurrence's time until the model has its prompt, and until the service sends it."""
    tab.turn(tab.watch(run), "hello")
    at_model = []
    rig.service.model.on_request = lambda request: request.get("tools") and at_model.append(time.time())
    id = tab.call("add_schedule", text="hello", cron="*/2 * * * * *", run=run)["id"]
    until(lambda: len(at_model) >= _FIRINGS)
    firings = tab.call("pause_schedule", schedule=id)["firings"][:_FIRINGS]
    sent = [1000 * (firing["fired_at"] - firing["at"]) for firing in firings]
    heard = [1000 * (at - firing["at"]) for at, firing in zip(at_model[:_FIRINGS], firings, strict=True)]
    yield median_time("Among them, a firing's time to its start", sent)
    yield median_time("The same, to its prompt reaching the model", heard)


def thousand(rig):
    service = rig.service
    run = service.tab().open(service.project)
    without = _memory_after_a_start(rig)
    _add_many(service.tab(), run)
    yield Figure(
        f"{_SCHEDULES:,} schedules, more PSS than with none: just added", rig.memory() - without, "MiB"
    )
    yield Figure("The same, after a start", _memory_after_a_start(rig) - without, "MiB")
    service.tab().call("watch_schedules")
    yield Figure("The same, once a tab has them all", rig.memory() - without, "MiB")
    before = rig.processor_time()
    time.sleep(_IDLE_SECONDS)
    share = (rig.processor_time() - before) / _IDLE_SECONDS
    yield Figure(f"Processor time with them, over {_IDLE_SECONDS} s", 100 * share, "% of a core")
    yield from _lateness(rig, service.tab(), run)
