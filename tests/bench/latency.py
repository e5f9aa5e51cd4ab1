"""From a key or a token to the page, each trial next to one of the bare SDK."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.bench.figures import Figure, median_time, p95
from tests.bench.rig import shown_at
from tests.support.page import say
from tests.support.scripts import script
from tests.support.waiting import until

_LATER_TURNS = 5
PAUSE_SECONDS = 0.4
WARM_UP = "The first start of a CLI fills its caches"
# 20 kB.
ANSWER = script({"stream": 830, "rate": 200})
_LAST_TOKENS = 100
_PHONE_SLOWDOWN = 4

_SEND = """text => new Promise(resolve => {
    const box = document.querySelector(".composer textarea");
    box.value = text;
    box.dispatchEvent(new InputEvent("input"));
    const answers = document.getElementsByClassName("answer"), before = answers.length;
    setTimeout(() => {
        const start = performance.now();
        new MutationObserver((_, observer) => {
            if (!answers[before]?.textContent) return;
            resolve(performance.now() - start);
            observer.disconnect();
        }).observe(document, {subtree: true, childList: true, characterData: true});
        box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
    }, 100);
})"""

_NOTE_TOKENS = """() => {
    window.delays = [];
    new MutationObserver(changes => {
        const now = performance.timeOrigin + performance.now();
        for (const change of changes)
            for (const node of change.type === "childList" ? change.addedNodes : [change.target])
                for (const [, n, sent] of node.textContent.matchAll(/<(\\d+):(\\d{19})>/g))
                    delays[n] ??= now - sent / 1e6;
    }).observe(document.querySelector("[role=log]"), {subtree: true, childList: true, characterData: true});
}"""


@contextlib.contextmanager
def _bare_sdk(rig):
    """Gives a function that runs one session. A comparison with the release needs none, and gets None."""
    service = rig.service
    if rig.is_short:
        to_socket(service, [WARM_UP])
        yield None
        return
    command = [sys.executable, "-P", Path(__file__).with_name("bare.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=service.env, cwd=service.project, text=True, **pipes) as process:

        def session(prompts, resume=None):
            print(json.dumps([prompts, PAUSE_SECONDS, resume]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        session([WARM_UP])
        yield session


@contextlib.contextmanager
def _new_run(rig, host=None, **choices):
    host = host or rig.service
    tab = host.tab()
    run = tab.call("open", folder=str(host.project), **choices)["run"]
    with rig.page(f"/?run={run}") as page:
        shown_at(page, ".composer", "")
        time.sleep(PAUSE_SECONDS)
        yield page
    tab.call("stop", run=run)


def to_socket(service, prompts, **choices):
    tab, times, heard = service.tab(), [], []
    run = tab.open(service.project, **choices)
    tab.on_event = lambda event: "echo: " in str(event) and heard.append(time.monotonic())
    for prompt in prompts:
        time.sleep(PAUSE_SECONDS)
        heard.clear()
        began = time.monotonic()
        tab.turn(run, prompt)
        times.append(1000 * (heard[0] - began))
    tab.call("stop", run=run)
    return times


def turns(rig):
    prompts, bare, sockets, ours = [f"turn {n}" for n in range(1 + _LATER_TURNS)], [], [], []
    with _bare_sdk(rig) as session:
        for _ in range(rig.size(7, 2)):
            if session:
                bare.append([turn["first"] for turn in session(prompts)])
            sockets.append(to_socket(rig.service, prompts))
            ours.append([])
            with _new_run(rig) as page:
                for prompt in prompts:
                    ours[-1].append(page.evaluate(_SEND, prompt))
                    time.sleep(PAUSE_SECONDS)
    for name, part in (("first turn", slice(1)), ("later turns", slice(1, None))):
        for place, sessions in (("in the page", ours), ("at a socket", sockets), ("from the bare SDK", bare)):
            if times := [each for times in sessions for each in times[part]]:
                yield Figure(f"Send to first text {place}, {name}", median(times), "ms")


def sandboxed(rig):
    """A run's first turn starts the CLI, and its last does not. The two kinds of run take turns."""
    to_socket(rig.service, [WARM_UP], sandbox=True)
    trials = [
        [to_socket(rig.service, ["hello"] * 3, sandbox=sandbox) for sandbox in (False, True)]
        for _ in range(rig.size(7, 2))
    ]
    for turn, index in (("first turn", 0), ("a later turn", -1)):
        plain, confined = ([times[index] for times in kind] for kind in zip(*trials, strict=True))
        yield median_time(f"Send to first text at a socket, a plain run, {turn}", plain)
        yield median_time(f"Send to first text at a socket, a sandboxed run, {turn}", confined)
        yield Figure("The second, over the first", median(confined) / median(plain), "x")


def _wake_in_page(rig, tab, run, *, is_alone):
    with rig.page(f"/?run={run}") as page:
        shown_at(page, ".answer", "echo")
        if is_alone:
            until(lambda: not any("fork_parent" in each.command[-1] for each in rig.ours()))
        page.locator(".composer textarea").press_sequentially("Go on, then", delay=150)
        took = page.evaluate(_SEND, "Go on, then")
    tab.row(run, outcome="done")
    tab.call("sleep", run=run)
    return took


def waking(rig):
    """With no run awake, the process from which workers are forked has left too."""
    tab, bare, beside = rig.service.tab(), [], []
    run = tab.open(rig.service.project)
    for number in range(_LATER_TURNS):
        stored = tab.turn(run, f"turn {number}")["run"]["session"]
    tab.call("sleep", run=run)
    other = tab.open(rig.service.project)
    with _bare_sdk(rig) as session:
        for _ in range(7):
            bare.append(session(["Go on, then"], stored)[0]["first"])
            beside.append(_wake_in_page(rig, tab, run, is_alone=False))
        tab.call("stop", run=other)
        alone = [_wake_in_page(rig, tab, run, is_alone=True) for _ in range(3)]
    yield median_time("Resume to first text from the bare SDK", bare)
    yield median_time("Waking to first text in the page, beside an awake run", beside)
    yield median_time("Waking to first text in the page, with no run awake", alone)


def token_delays(rig, *, drawn, slowdown=1, host=None, **choices):
    with _new_run(rig, host, **choices) as page:
        page.evaluate(_SEND, "hello")
        page.evaluate(_NOTE_TOKENS)
        page.evaluate("hidden => document.querySelector('[role=log]').hidden = hidden", not drawn)
        if slowdown > 1:
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        say(page, ANSWER)
        page.wait_for_function("() => delays.length === 830", polling=500)
        return page.evaluate("delays")


def tokens(rig):
    """With the thread hidden, what is left is all but the browser's layout and painting."""
    bare, ours, undrawn, trials = [], [], [], range(rig.size(5, 1))
    with _bare_sdk(rig) as session:
        for _ in trials:
            if session:
                bare.append(session(["hello", ANSWER])[1]["delays"])
            ours.append(token_delays(rig, drawn=True))
            undrawn.append(token_delays(rig, drawn=False))
    for name, part in (("whole answer", slice(None)), ("end of 20 kB", slice(-_LAST_TOKENS, None))):
        for place, answers in (
            ("to DOM", ours),
            ("to a hidden thread", undrawn),
            ("from the bare SDK", bare),
        ):
            if answers:
                delay = median(p95(delays[part]) for delays in answers)
                yield Figure(f"Token {place} at 200 a second, p95, {name}", delay, "ms")
    slowed = [token_delays(rig, drawn=True, slowdown=_PHONE_SLOWDOWN)[-_LAST_TOKENS:] for _ in trials]
    name = f"Token to DOM in a page {_PHONE_SLOWDOWN} times slower, p95, end of 20 kB"
    yield Figure(name, median(map(p95, slowed)), "ms")
