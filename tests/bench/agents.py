"""Runs of the real Codex and OpenCode, each trial next to one of a bare client."""

from pathlib import Path
from statistics import median

import psutil

from etabli.protocol.limits import MIB
from tests.bench import latency
from tests.bench.bare_acp import bare_session
from tests.bench.figures import Figure, median_time, p95

_AGENTS = ("codex", "opencode")


def turns(rig):
    service, prompts = rig.service, [f"turn {n}" for n in range(6)]
    for agent in _AGENTS:
        latency.to_socket(service, [latency.WARM_UP], agent=agent)
        bare, ours = [], []
        for _ in range(5):
            bare.append(
                [each["first"] for each in bare_session(service, agent, prompts, latency.PAUSE_SECONDS)]
            )
            ours.append(latency.to_socket(service, prompts, agent=agent))
        for name, part in (("first turn", slice(1)), ("later turns", slice(1, None))):
            for place, sessions in (("at a socket", ours), ("from a bare client", bare)):
                times = [each for times in sessions for each in times[part]]
                yield median_time(f"{agent}: send to first text {place}, {name}", times)


def tokens(rig):
    delays = {}
    for _ in range(3):
        for agent in ("claude", *_AGENTS):
            delays.setdefault((agent, "to DOM"), []).append(
                latency.token_delays(rig, drawn=True, agent=agent)
            )
            if agent in _AGENTS:
                answer = bare_session(rig.service, agent, ["hello", latency.ANSWER], latency.PAUSE_SECONDS)[1]
                delays.setdefault((agent, "at a bare client"), []).append(answer["delays"])
    for (agent, place), answers in delays.items():
        yield Figure(f"{agent}: token {place} at 200 a second, p95", median(map(p95, answers)), "ms")


def memory(rig):
    tab, workers = rig.service.tab(), []
    for count in range(1, 7):
        run = tab.open(rig.service.project, agent="codex")
        workers.append(psutil.Process(tab.turn(run, "hello")["run"]["worker_pid"]))
        if count in (1, 6):
            each = sum(worker.memory_full_info().pss for worker in workers) / count / MIB
            yield Figure(f"PSS of a worker of another agent, with {count} awake", each, "MiB")
    # The SDK's validation is done by this library, so a process that has imported it has mapped it.
    assert not any("pydantic_core" in Path(f"/proc/{worker.pid}/maps").read_text() for worker in workers)
    yield Figure("PSS of all our processes, with those six", rig.memory(), "MiB")
