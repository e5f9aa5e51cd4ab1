"""A key's echo in one of the person's shells."""

import base64
import time

from tests.bench.figures import median_time
from tests.bench.rig import shown_at
from tests.support.page import button
from tests.support.shells import ShellScreen

_KEYS = 60
# As a fast typist, so that every process has gone back to sleep before the next key.
_PAUSE_SECONDS = 0.05

# Output reaches xterm.js in the task that receives it, and is drawn at the next frame.
_NOTE_ECHOES = """() => {
    const times = (window.echoes = {received: [], drawn: []});
    let pressed;
    addEventListener("keydown", () => (pressed = performance.now()), true);
    window.onOutput = () => times.received.push(performance.now() - pressed);
    new MutationObserver(() => {
        if (times.drawn.length < times.received.length) times.drawn.push(performance.now() - pressed);
    }).observe(document.querySelector(".xterm-rows"), {subtree: true, childList: true});
}"""
_LISTEN = """window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", ({data}) => data.includes('"eA=="') && window.onOutput?.());
    }
}"""


def _at_socket(tab, shell):
    offset, times = tab.call("read_shell", shell=shell)["end"], []
    for _ in range(_KEYS):
        reading = tab.post("read_shell", shell=shell, offset=offset)
        time.sleep(_PAUSE_SECONDS)
        began = time.monotonic()
        tab.post("write_shell", shell=shell, text="x")
        output = tab.reply(reading)
        times.append(1000 * (time.monotonic() - began))
        assert base64.b64decode(output["data"]) == b"x"
        offset = output["end"]
    return times


def _in_page(rig, run):
    with rig.page(None) as page:
        page.add_init_script(_LISTEN)
        rig.visit(page, f"/?run={run}")
        button(page, "Shell").click()
        shown_at(page, ".xterm-rows", "ready>")
        page.evaluate(_NOTE_ECHOES)
        for count in range(1, _KEYS + 1):
            time.sleep(_PAUSE_SECONDS)
            page.keyboard.press("x")
            page.evaluate("text => whenShown('.xterm-rows', text)", f"ready>{'x' * count}")
        return page.evaluate("echoes")


def echo(rig):
    tab = rig.service.tab()
    run = tab.open(rig.service.project)
    screen = ShellScreen.open(tab, run)
    screen.press("PS1='ready>'; clear\r")
    screen.shows(r"\Aready>\s*\Z")
    at_socket = _at_socket(tab, screen.id)
    screen.press("\x15")
    screen.shows(r"\Aready>\s*\Z")
    in_page = _in_page(rig, run)
    yield median_time("A key's echo in a shell, at a socket", at_socket)
    yield median_time("A key's echo in a shell, back in the page", in_page["received"])
    yield median_time("A key's echo in a shell, drawn", in_page["drawn"])
