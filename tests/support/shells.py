"""A run's shell as a person has it: a screen, and a keyboard."""

import base64
import contextlib
import os
import re
import select
import termios

from pyghostty import Terminal

from tests.support.tab import RefusedError
from tests.support.waiting import until


class ShellScreen:
    def __init__(self, tab, shell):
        self._tab, self.id = tab, shell

    @classmethod
    def open(cls, tab, run, **fields):
        return cls(tab, tab.call("open_shell", run=run, **fields)["shell"])

    @property
    def text(self):
        """As a tab that has just been opened shows it, with what has scrolled off."""
        output = self._tab.call("read_shell", shell=self.id)
        terminal = Terminal(output["columns"], output["rows"])
        terminal.feed(base64.b64decode(output["data"]))
        return terminal.contents()

    def shows(self, pattern):
        return until(
            lambda: re.search(pattern, self.text, re.MULTILINE), lambda: f"{pattern} on\n{self.text}"
        )

    def press(self, keys):
        self._tab.call("write_shell", shell=self.id, text=keys)

    def row(self, **fields):
        """Its entry in the list of shells, once that has these values."""
        wanted = fields | {"shell": self.id}
        return until(
            lambda: next(
                (each for each in self._tab.call("list_shells") if wanted.items() <= each.items()), None
            ),
            lambda: f"{fields} in {self._tab.call('list_shells')}",
        )

    def is_gone(self):
        try:
            self._tab.call("read_shell", shell=self.id)
        except RefusedError as refusal:
            return refusal.code == "shell_ended"
        return False


class _Attached:
    def __init__(self, process, terminal):
        self._process, self._terminal, self._screen = process, terminal, Terminal(100, 32)

    def _text(self):
        while select.select([self._terminal], [], [], 0)[0]:
            self._screen.feed(os.read(self._terminal, 65536))
        return self._screen.text()

    def shows(self, words):
        until(lambda: words in self._text(), self._text)

    def press(self, keys):
        until(lambda: self._text().strip(), "a first screen")
        os.write(self._terminal, keys.encode())

    def ends_after(self, keys):
        """Gives the exit status."""
        self.press(keys)
        until(lambda: (self._text(), self._process.poll())[1] is not None, self._text)
        return self._process.returncode


@contextlib.contextmanager
def on_terminal(service, *arguments):
    """The `etabli` command, on a terminal of its own."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (32, 100))
    with service.spawn(*arguments, stdin=theirs, stdout=theirs) as process:
        try:
            yield _Attached(process, ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
