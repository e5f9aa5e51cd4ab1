"""Many runs that last: what sleepers cost, and the way from one run to another."""

import json
import shutil
import signal
import time
from statistics import median

from tests.bench.figures import Figure, median_time
from tests.bench.rig import longest_task, shown_at
from tests.support.scripts import bash, script

_SLEEPERS = 1000
_REPOSITORIES = 20
_SWITCHED = 16
_AWAKE = 6
_TURNS = 4
_ANSWER = "The total is the **sum** of its lines:\n\n- one\n- `two`\n\n```python\nreturn total\n```\n\n"

_SCROLL = """async () => {
    const scroller = document.querySelector(".run-scroller");
    while (scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 1) {
        scroller.scrollTop += 300;
        await new Promise(requestAnimationFrame);
    }
}"""

SWITCH = """async ([run, text]) => {
    const link = document.querySelector(`nav a[href*="${run}"]`), start = performance.now();
    link.click();
    return await whenShown(".answer", text) - start;
}"""


def _copy_sleeper(template, runs):
    record = (template / "record.json").read_text()
    for number in range(_SLEEPERS):
        id = f"{number:010x}"
        copy = json.loads(record.replace(template.name, id))
        run = copy["summary"]["run"]
        run["title"] = f"Make the tests of module {number} pass on a slow disk"
        run["repository"] += f"-{number % _REPOSITORIES}"
        run["listed_at"] += number
        (shutil.copytree(template, runs / id) / "record.json").write_text(json.dumps(copy))


def _start_with(rig, runs):
    """The milliseconds until a client is welcomed, then the memory, descriptors and processes."""
    service = rig.service
    runs.rename(service.state / "runs")
    began = time.monotonic()
    service.start()
    took, ours = 1000 * (time.monotonic() - began), rig.ours()
    time.sleep(0.2)
    cost = took, rig.memory(), sum(each.num_fds() for each in ours), len(ours)
    service.signal(signal.SIGTERM)
    (service.state / "runs").rename(runs)
    return cost


def sleepers(rig):
    """They are copies of one real run's folder, under other ids, titles and repositories."""
    service, tab = rig.service, rig.service.tab()
    run = tab.open(service.project)
    tab.turn(run, "hello")
    service.signal(signal.SIGTERM)
    none, many = service.folder("none"), (service.state / "runs").rename(service.home / "many")
    _copy_sleeper(many / run, many)
    pairs = [(_start_with(rig, none), _start_with(rig, many)) for _ in range(9)]
    measures = (("start", "ms"), ("PSS", "MiB"), ("descriptors", ""), ("processes", ""))
    for index, (name, unit) in enumerate(measures):
        more = median(full[index] - empty[index] for empty, full in pairs)
        yield Figure(f"{_SLEEPERS:,} asleep runs, more than with none: {name}", more, unit)
    many.rename(service.state / "runs")
    yield from _list_in_page(rig, service.start().tab(), run)


def _list_in_page(rig, tab, run):
    with rig.page(None) as page:
        sizes, devtools = [], page.context.new_cdp_session(page)
        devtools.on(
            "Network.webSocketFrameReceived",
            lambda event: sizes.append(len(event["response"]["payloadData"])),
        )
        devtools.send("Network.enable")
        rig.visit(page, "/new")
        yield Figure("Load to that list drawn", shown_at(page, ".run-row", "module"), "ms")
        page.wait_for_timeout(1000)
        page.evaluate("longestTask = 0")
        page.evaluate(_SCROLL)
        page.locator(".run-filter input").focus()
        for key in [*"module 77", *["Backspace"] * 9]:
            page.keyboard.press(key)
            page.wait_for_timeout(50)
        yield Figure(
            "Longest task while it is scrolled and filtered, if over 50 ms", longest_task(page), "ms"
        )
        sizes.clear()
        tab.turn(tab.watch(run), script(bash("ls"), {"text": "Done"}))
        page.wait_for_timeout(1000)
    note = f"{len(sizes)} changes and {sum(sizes):,} bytes for a wake and a turn"
    yield Figure("One run's largest change, to a tab that lists them all", max(sizes), "bytes", note)


def _worked_run(tab, folder, number):
    run = tab.open(folder)
    for turn in range(_TURNS):
        tab.turn(run, script(bash("ls"), {"text": f"{_ANSWER}Run {number}, turn {turn}."}))
    return run


def switching(rig):
    tab, runs = rig.service.tab(), []
    for number in range(_SWITCHED):
        runs.append(_worked_run(tab, rig.service.project, number))
        if number < _SWITCHED - _AWAKE:
            tab.call("sleep", run=runs[-1])
    times = {}
    for _ in range(3):
        with rig.page(f"/?run={runs[-1]}") as page:
            shown_at(page, ".hljs-keyword", "")
            for visit in ("not yet seen", "seen before"):
                for number, run in enumerate(runs[:-1]):
                    page.wait_for_timeout(300)
                    took = page.evaluate(SWITCH, [run, f"Run {number}, turn {_TURNS - 1}."])
                    state = "asleep" if number < _SWITCHED - _AWAKE else "awake"
                    times.setdefault(f"Switch to a run {visit}, {state}", []).append(took)
    for name, each in times.items():
        yield median_time(name, each)
