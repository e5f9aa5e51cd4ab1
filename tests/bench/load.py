"""Many runs and many sockets at once."""

import signal
import time
from statistics import median

from tests.bench import sockets
from tests.bench.figures import Figure, p95
from tests.support import transcripts
from tests.support.scripts import script


def _open(tab, service, count):
    posted = [tab.post("open", folder=str(service.project)) for _ in range(count)]
    return [tab.reply(id)["run"] for id in posted]


def _start_clis(tab, runs):
    """A few at a time, since each takes a core for a moment."""
    for start in range(0, len(runs), 3):
        some = [tab.watch(run) for run in runs[start : start + 3]]
        for run, prompt in [(run, tab.send(run, "hello")) for run in some]:
            tab.finish(run, prompt)
            tab.call("unwatch", run=run)


def _stream(service, tab, runs, socket_count, step):
    delays = sockets.listen(service, [runs[n % len(runs)] for n in range(socket_count)], step["stream"])
    for run in runs:
        tab.post("send", run=run, text=script(step))
    return delays.result()


def _stalled_socket(service, run):
    """It asks for more than the system can buffer, and reads none of it."""
    transcripts.store(service, [transcripts.user("u", None, "x" * 1_000_000)])
    tab = service.tab(receive_buffer=4096)
    tab.watch(run)
    tab.reading.clear()
    for _ in range(12):
        tab.post("replay", session=transcripts.SESSION)
    # Its answer comes after those.
    service.tab().call("replay", session=transcripts.SESSION)


def streams(rig):
    service = rig.service
    tab = service.tab()
    runs = _open(tab, service, 6)
    _start_clis(tab, runs)
    for name in ("", ", one more stalled"):
        if name:
            _stalled_socket(service, runs[0])
        step = {"sleep": 0.5, "stream": rig.size(1000, 400), "rate": 200}
        figure = median(p95(_stream(service, tab, runs, 60, step)) for _ in range(rig.size(3, 1)))
        yield Figure(f"Six streams with ten sockets each{name}: p95 to the socket", figure, "ms")


def _under_load(rig, count, socket_count):
    service, tokens = rig.service, rig.size(200, 40)
    service.signal(signal.SIGTERM)
    tab = service.start("--max-sessions", 60).tab()
    tab.call("stop", run=_open(tab, service, 1)[0])
    began = time.monotonic()
    runs = _open(tab, service, count)
    opened = time.monotonic()
    _start_clis(tab, runs)
    started, spent = time.monotonic(), rig.processor_time()
    delays = _stream(
        service, tab, runs, socket_count, {"sleep": rig.size(2, 0.5), "stream": tokens, "rate": 20}
    )
    spent, memory, stopping = rig.processor_time() - spent, rig.memory(), time.monotonic()
    for id in [tab.post("stop", run=run) for run in runs]:
        tab.reply(id)
    name = f"Runs and sockets, {count} and {socket_count}"
    return [
        Figure(f"{name}: open them all", opened - began, "s"),
        Figure(f"{name}: a first turn in each", started - opened, "s"),
        Figure(f"{name}: our processor time for {tokens} tokens in each", spent, "s"),
        Figure(f"{name}: p95 to the socket meanwhile", p95(delays), "ms"),
        Figure(f"{name}: PSS of our processes", memory, "MiB"),
        Figure(f"{name}: stop them all", time.monotonic() - stopping, "s"),
    ]


def tenfold(rig):
    usual = _under_load(rig, 6, 10)
    yield from usual
    for small, large in zip(usual, _under_load(rig, 60, 100), strict=True):
        yield large._replace(note=f"{large.value / small.value:.1f} times")
