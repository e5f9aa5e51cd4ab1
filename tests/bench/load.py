"""Many runs and many sockets at once."""

import signal
import time
from statistics import median

from tests.bench import sockets
from tests.bench.rig import p95
from tests.support import transcripts
from tests.support.scripts import script

_TOKENS = 1000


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
        step = {"sleep": 0.5, "stream": _TOKENS, "rate": 200}
        figure = median(p95(_stream(service, tab, runs, 60, step)) for _ in range(3))
        yield f"Six streams with ten sockets each{name}: p95 to the socket", f"{figure:.1f} ms"


def tenfold(rig):
    service, figures = rig.service, []
    for count, socket_count in ((6, 10), (60, 100)):
        service.signal(signal.SIGTERM)
        tab = service.start("--max-sessions", 60).tab()
        tab.call("stop", run=_open(tab, service, 1)[0])
        began = time.monotonic()
        runs = _open(tab, service, count)
        opened = time.monotonic()
        _start_clis(tab, runs)
        started, spent = time.monotonic(), rig.processor_time()
        delays = _stream(service, tab, runs, socket_count, {"sleep": 2, "stream": 200, "rate": 20})
        figures.append(
            {
                "open them all, s": opened - began,
                "a first turn in each, s": started - opened,
                "our processor time for 200 tokens in each, s": rig.processor_time() - spent,
                "p95 to the socket meanwhile, ms": p95(delays),
                "PSS of our processes, MiB": rig.memory(),
            }
        )
        began = time.monotonic()
        for id in [tab.post("stop", run=run) for run in runs]:
            tab.reply(id)
        figures[-1]["stop them all, s"] = time.monotonic() - began
    usual, large = figures
    for name, figure in usual.items():
        yield (
            f"6 runs and 10 sockets, then 60 and 100: {name}",
            f"{figure:.2f}, {large[name]:.2f}: {large[name] / figure:.1f} times",
        )
