"""Months of history, from the first look at it to the last search."""

import os
import re
import time

from etabli.protocol.limits import MIB
from tests.bench.generated import Writer
from tests.bench.rig import p95, shown_at, spread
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
            if sent := re.match(r"<\d+:(\d+)>", patch.get("text", "")):
                self._delays.append((time.time_ns() - int(sent[1])) / 1e6)

    def p95(self):
        delays, self._delays = self._delays, []
        return f"{p95(delays):.1f} ms"

    def stop(self):
        self._tab.call("stop", run=self._run)


def _searched(tab, **query):
    """Until a page of matches is there, or there are no more."""
    found = tab.call("search", **query)
    count = len(found["matches"])
    while found["next"] is not None and count < 30:
        found = tab.call("search", **query, before=found["next"])
        count += len(found["matches"])


def _timed(work, *arguments, **fields):
    began = time.monotonic()
    work(*arguments, **fields)
    return 1000 * (time.monotonic() - began)


def _history(rig, sessions, total_bytes):
    service, writer = rig.service, Writer()
    service.settings({"cleanupPeriodDays": 1000})  # Or the live run's CLI deletes most of it.
    writer.write(service, sessions, total_bytes)
    os.sync()
    size = sum(file.stat().st_size for file in service.claude.glob("projects/*/*.jsonl"))
    name, tab = f"{sessions:,} sessions, {size / MIB:,.0f} MB", service.tab()
    began = time.monotonic()
    with rig.page("/projects") as page:
        yield f"{name}: the project list, with no index", f"{shown_at(page, '.rows li', 'session'):.0f} ms"
    listener = _Listener(service)
    while tab.call("list_projects")["progress"]:
        time.sleep(0.4)
    yield f"{name}: the first index", f"{time.monotonic() - began:.1f} s"
    yield f"{name}: a token's way to a socket, p95, meanwhile", listener.p95()
    peak = rig.peak_of("etabli.workers.helpers.history")
    yield f"{name}: peak memory of the history worker", f"{peak:.0f} MiB"
    health = tab.call("check_history")
    assert health["files"] >= sessions
    assert health["counts"] == {}
    yield f"{name}: size of the index", f"{health['index_bytes'] / MIB:.0f} MB"
    listener.stop()
    listener = _Listener(service)
    time.sleep(3)
    yield f"{name}: a token's way to a socket, p95, afterwards", listener.p95()
    listener.stop()
    folders = [
        project["cwd"] for project in tab.call("list_projects")["projects"] if "code" in project["cwd"]
    ]
    common, middling, rare = writer.words[:10], writer.words[200:210], writer.words[20_000:20_010]
    for what, times in (
        ("list of projects", (_timed(tab.call, "list_projects") for _ in range(10))),
        ("list of sessions", (_timed(tab.call, "list_sessions", cwd=cwd) for cwd in folders[:10])),
        ("usage", (_timed(tab.call, "usage") for _ in range(10))),
        ("search for a word", (_timed(_searched, tab, text=word) for word in common + middling + rare)),
        ("search for a word's start", (_timed(_searched, tab, text=word[:3]) for word in middling)),
        (
            "search for two words",
            (_timed(_searched, tab, text=f"{a} {b}") for a, b in zip(common, rare, strict=True)),
        ),
        (
            "search for a phrase",
            (_timed(_searched, tab, text=f'"{a} {b}"') for a, b in zip(common, middling, strict=True)),
        ),
        (
            "search in one project",
            (_timed(_searched, tab, text=word, cwd=folders[-1]) for word in common + rare),
        ),
    ):
        yield f"{name}: {what}", spread(list(times))


def whole(rig):
    return _history(rig, 5000, 2048 * MIB)


def tenth(rig):
    return _history(rig, 500, 204.8 * MIB)
