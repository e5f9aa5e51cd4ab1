"""Months of history, from the first look at it to the last search."""

import copy
import functools
import os
import time

from etabli.protocol.limits import MIB
from tests.bench.figures import Figure, median_time, p95
from tests.bench.generated import Writer
from tests.bench.rig import shown_at
from tests.bench.timing import timed, token_ages
from tests.support.scripts import script, tool

# Answers of 20 kB, one after another, until the window is full: about four minutes.
_ANSWERS = [{"stream": 800, "rate": 200, **tool("TaskList")}] * 200


class _Listener:
    """Notes how late each token of a live run reaches a socket."""

    def __init__(self, service):
        self._delays = []
        self._tab = tab = service.tab()
        self._run = tab.open(service.project)
        tab.on_event = self._note
        tab.send(self._run, script(*_ANSWERS))
        tab.wait(self._run, lambda _: self._delays)

    def _note(self, event):
        for patch in event.get("patches", ()):
            # The first token of a patch has waited longest.
            self._delays += list(token_ages(patch.get("text", "")).values())[:1]

    def p95(self):
        delays, self._delays = self._delays, []
        return p95(delays)

    def stop(self):
        self._tab.call("stop", run=self._run)


def _searched(tab, **query):
    """Until a page of matches is there, or there are no more."""
    found = tab.call("search", **query)
    count = len(found["matches"])
    while found["next"] is not None and count < 30:
        found = tab.call("search", **query, before=found["next"])
        count += len(found["matches"])


# It takes seconds to make, and each copy of it writes the same history.
_unused_writer = functools.cache(Writer)


def _history(rig, sessions, total_bytes):
    service, writer = rig.service, copy.deepcopy(_unused_writer())
    service.settings({"cleanupPeriodDays": 1000})  # Or the live run's CLI deletes most of it.
    writer.write(service, sessions, total_bytes)
    os.sync()
    size = sum(file.stat().st_size for file in service.claude.glob("projects/*/*.jsonl"))
    name, tab = f"{sessions:,} sessions, {size / MIB:,.0f} MB", service.tab()
    began = time.monotonic()
    with rig.page("/projects") as page:
        yield Figure(f"{name}: the project list, with no index", shown_at(page, ".rows li", "session"), "ms")
    listener = _Listener(service)
    while tab.call("list_projects")["progress"]:
        time.sleep(rig.size(0.4, 0.1))
    yield Figure(f"{name}: the first index", time.monotonic() - began, "s")
    yield Figure(f"{name}: a token's way to a socket, p95, meanwhile", listener.p95(), "ms")
    yield Figure(f"{name}: peak memory of the history helper", rig.peak_of("history"), "MiB")
    health = tab.call("check_history")
    assert health["files"] >= sessions
    assert health["counts"] == {}
    yield Figure(f"{name}: size of the index", health["index_bytes"] / MIB, "MB")
    listener.stop()
    listener = _Listener(service)
    time.sleep(rig.size(3, 1.5))
    yield Figure(f"{name}: a token's way to a socket, p95, afterwards", listener.p95(), "ms")
    listener.stop()
    folders = [
        project["cwd"] for project in tab.call("list_projects")["projects"] if "code" in project["cwd"]
    ]
    common, middling, rare = writer.words[:10], writer.words[200:210], writer.words[20_000:20_010]
    for what, times in (
        ("list of projects", (timed(tab.call, "list_projects") for _ in range(10))),
        ("list of sessions", (timed(tab.call, "list_sessions", cwd=cwd) for cwd in folders[:10])),
        ("usage", (timed(tab.call, "usage") for _ in range(10))),
        ("search for a word", (timed(_searched, tab, text=word) for word in common + middling + rare)),
        ("search for a word's start", (timed(_searched, tab, text=word[:3]) for word in middling)),
        (
            "search for two words",
            (timed(_searched, tab, text=f"{a} {b}") for a, b in zip(common, rare, strict=True)),
        ),
        (
            "search for a phrase",
            (timed(_searched, tab, text=f'"{a} {b}"') for a, b in zip(common, middling, strict=True)),
        ),
        (
            "search in one project",
            (timed(_searched, tab, text=word, cwd=folders[-1]) for word in common + rare),
        ),
    ):
        yield median_time(f"{name}: {what}", list(times))


def whole(rig):
    return _history(rig, rig.size(5000, 150), rig.size(2048, 60) * MIB)


def tenth(rig):
    return _history(rig, 500, 204.8 * MIB)
