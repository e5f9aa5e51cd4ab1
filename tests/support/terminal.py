"""A terminal run as a person has it: a screen, and a keyboard."""

import base64
import json
import re
import threading

import pytest
from pyghostty import Terminal

from tests.support.files import executable
from tests.support.tab import RefusedError
from tests.support.waiting import until

NO_HOOKS = {"disableAllHooks": True}
BOTH_WAYS = pytest.mark.parametrize("settings", [{}, NO_HOOKS], ids=["hook", "keys"])


class Screen:
    """Follows the run on a connection of its own, as the page does."""

    def __init__(self, service, run, columns=None, rows=32):
        self.tab = service.tab()
        self.run = run
        self._terminal = Terminal()
        self._lock = threading.Lock()
        if columns:
            self.tab.call("resize_terminal", run=run, columns=columns, rows=rows)
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self):
        offset = None
        try:
            while True:
                output = self.tab.call("read_terminal", run=self.run, offset=offset)
                offset = output["end"]
                with self._lock:
                    self._terminal.resize(output["columns"], output["rows"])
                    self._terminal.feed(base64.b64decode(output["data"]))
        except (RefusedError, ConnectionError):
            pass

    @property
    def text(self):
        with self._lock:
            return self._terminal.text()

    def has(self, words):
        return "".join(words.split()) in "".join(self.text.split())

    def shows(self, words):
        until(lambda: self.has(words), lambda: f"{words!r} on\n{self.text}")

    def press(self, keys):
        self.tab.call("write_terminal", run=self.run, text=keys)

    def draft(self, text):
        self.press(text)
        self.shows(f"\u276f {text}")

    def press_until(self, key, done):
        """The CLI can drop a key. Only for one that is harmless twice, or for the last dialog."""
        until(lambda: self.press(key) or _soon(done), lambda: self.text)


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def _soon(probe):
    try:
        return until(probe, patience=3)
    except AssertionError:
        return False


def open_terminal(service, tab, folder=None, columns=None, **fields):
    """At its prompt."""
    run = tab.open(folder or service.project, terminal=True, trust=True, **fields)
    screen = Screen(service, run, columns)
    screen.shows("mode on")
    return run, screen


def plan_file(service):
    """Known to the model once it has had a turn in Plan mode."""
    return re.findall(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(list(service.requests)))[-1]


def open_shell(service, tab):
    """The real CLI hands its terminal to the editor at Ctrl-G, and here the editor is a shell."""
    editor = executable(service.home / "editor", "PS1='shell> ' exec bash --norc")
    service.settings({"env": {"EDITOR": str(editor)}})
    run, screen = open_terminal(service, tab)
    screen.press_until("\x07", lambda: screen.has("shell>"))
    screen.tab.close()
    return run


class Reader:
    """Takes a terminal's bytes when it chooses to."""

    def __init__(self, tab, run):
        self._tab, self._run = tab, run
        self.last = tab.call("read_terminal", run=run)

    def read(self):
        self.last = self._tab.call("read_terminal", run=self._run, offset=self.last["end"])
        return base64.b64decode(self.last["data"])

    def read_until(self, marker):
        data = bytearray()
        while marker not in data[-len(marker) - 200 :]:
            data += self.read()
            assert not self.last["fresh"]
        return data


def flood_file(folder, size):
    """Lines that the terminal passes unchanged once it is told not to turn LF into CRLF."""
    lines = b"".join(
        b"\x1b[32m%08d\x1b[0m compiled a module, caf\xc3\xa9\r\n" % n for n in range(size // 43 + 1)
    )
    (folder / "flood").write_bytes(lines)
    return lines


FLOOD = "stty -opost; printf '%s:' BEGIN; cat flood; printf ':%s' END; stty opost; touch printed\r"
