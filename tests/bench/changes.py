"""What Changes costs: listing, following the agent, large diffs, and a turn's snapshot."""

import subprocess
import time
from statistics import median

from tests.bench.figures import Figure, median_time
from tests.bench.rig import longest_task, shown_at
from tests.bench.timing import timed
from tests.support.git import git, repository
from tests.support.scripts import ALLOW_BASH, bash, script, write
from tests.support.terminal import open_terminal

_FILES = 100_000
_EDITED = 20
_TRIALS = 7

_OPEN = """async text => {
    const start = performance.now();
    longestTask = 0;
    document.querySelector(".pane-button").click();
    return await whenShown(".changed-files .added", text) - start;
}"""

_SCROLL = """async () => {
    const scroller = document.querySelector(".changed-files");
    for (let step = 0; step < 60; step++) {
        scroller.scrollTop += step % 10 ? 200 : scroller.scrollHeight / 7;
        await new Promise(requestAnimationFrame);
    }
}"""

_EXPECT = """text => {
    window.shown = whenShown(".changed-files .added", text).then(at => performance.timeOrigin + at);
}"""


def _code(lines, name="price"):
    return "".join(f'export const total{n} = {name}(items[{n}], "EUR"); // row {n}\n' for n in range(lines))


def _large_repository(service, count):
    paths = [f"part{n // 10_000}/folder{n // 100}/file{n}.ts" for n in range(count)]
    project = repository(service, dict.fromkeys(paths, "one\n"))
    # Git reads again any file that is as recent as its index.
    time.sleep(1)
    git(service, "update-index", "--force-write-index", "--refresh")
    return project, paths


def listing(rig):
    """Each trial follows new edits, so that no answer was kept from the one before."""
    service, tab = rig.service, rig.service.tab()
    project, paths = _large_repository(service, _FILES)
    run, ours, gits = tab.open(project), [], []

    def ask_git():
        for command in ("status", "diff --numstat"):
            subprocess.check_output(["git", *command.split()], cwd=project, env=service.env)

    tab.call("compare", run=run)
    for trial in range(_TRIALS):
        for path in paths[:: _FILES // _EDITED]:
            (project / path).write_text(f"one\ntrial {trial}\n")
        gits.append(timed(ask_git))
        ours.append(timed(tab.call, "compare", run=run))
    yield median_time(f"{_FILES:,} files: git status, then git diff --numstat", gits)
    yield median_time(f"{_FILES:,} files: listing the changes", ours)
    yield Figure(f"{_FILES:,} files: listing the changes, against git", median(ours) / median(gits), "times")


def following(rig):
    """From the file's own time of writing to the frame that shows the new line."""
    tab, times = rig.service.tab(), []
    project, _ = _large_repository(rig.service, 1000)
    run, file = tab.open(project, mode="acceptEdits"), project / "cart.ts"
    tab.turn(run, script(write(file, _code(200))))
    with rig.page(f"/?run={run}") as page:
        shown_at(page, ".pane-button", "")
        page.evaluate(_OPEN, "total0")
        for trial in range(_TRIALS):
            page.evaluate(_EXPECT, f"trial {trial}")
            tab.turn(run, script(write(file, f"// trial {trial}\n{_code(200)}"), {"stream": 20, "rate": 50}))
            times.append(page.evaluate("shown") - 1000 * file.stat().st_mtime)
    yield median_time("An edit by the agent, to the open pane", times)


def large_diffs(rig):
    """In a browser that has yet to fetch the pane's code."""
    tab = rig.service.tab()
    many = {f"src/part{n // 50:02}/file{n:03}.ts": 20 for n in range(1000)}
    shapes = {"1,000 files": many, "20,000 lines": {"src/long.ts": 20_000}}
    before = {path: _code(lines) for shape in shapes.values() for path, lines in shape.items()}
    project = repository(rig.service, before)
    for name, shape in shapes.items():
        run, times, tasks = tab.open(project), [], []
        for trial in range(_TRIALS):
            for path, lines in shape.items():
                # Of every four lines, two are replaced.
                pairs = zip(
                    *(_code(lines, each).splitlines(True) for each in ("price", f"cost{trial}")), strict=True
                )
                (project / path).write_text("".join(pair[n % 4 < 2] for n, pair in enumerate(pairs)))
            with rig.page(f"/?run={run}") as page:
                shown_at(page, ".pane-button", "")
                page.wait_for_timeout(300)
                times.append(page.evaluate(_OPEN, f"cost{trial}"))
                page.evaluate(_SCROLL)
                tasks.append(longest_task(page))
        yield median_time(f"A diff of {name}: first screen", times)
        yield median_time(f"A diff of {name}: longest task, opened and scrolled, if over 50 ms", tasks)


def _first_text(tab, run, words):
    heard = []
    tab.on_event = lambda event: f"echo: {words}" in str(event) and heard.append(time.monotonic())
    time.sleep(0.3)
    began = time.monotonic()
    tab.turn(run, words)
    return 1000 * (heard[0] - began)


def turn_snapshot(rig):
    """Outside a repository no snapshot is taken. Inside this one, a filter makes each take half a second."""
    service, tab = rig.service, rig.service.tab()
    service.settings(ALLOW_BASH)
    project = repository(service, {"a": "", "0slow": "", ".gitattributes": "0slow filter=slow"})
    git(service, "config", "--global", "filter.slow.clean", "sleep 0.25; cat")
    (project / "0slow").write_text("slow\n")
    for driver, opened in (("SDK", tab.open), ("terminal", lambda at: open_terminal(service, tab, at)[0])):
        inside, outside = opened(project), opened(service.folder("plain"))
        times = [[_first_text(tab, run, f"turn {n}") for run in (inside, outside)] for n in range(6)][1:]
        for place, each in zip(("with", "without"), zip(*times, strict=True), strict=True):
            yield median_time(f"Send to first text {place} snapshots, {driver} driver", each)
        missed = 0
        for _ in range(2):
            tab.turn(inside, script(bash("echo more >> a")))
            missed += tab.call("compare", run=inside, scope="turn")["lines"] != {"added": 1, "removed": 0}
        yield Figure(f"Turns whose snapshot missed their first edit, {driver} driver", missed, "of 2")
