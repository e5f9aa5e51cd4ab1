"""Output, through the whole path from the real CLI's terminal to a client."""

import fcntl
import hashlib
import os
import select
import signal
import struct
import termios

from hypothesis import given
from hypothesis import strategies as st
from pyghostty import Terminal

from etabli.protocol.limits import TERMINAL_BACKLOG_BYTES
from etabli.workers.drivers.pty.backlog import Backlog
from tests.support.terminal import FLOOD, Reader, Screen, flood_file, open_shell, open_terminal
from tests.support.waiting import until


def test_a_paused_reader_loses_no_byte_and_one_too_far_behind_is_told(service, tab):
    run = open_shell(service, tab)
    sent = flood_file(service.project, 21_500_000)
    eager, paused, abandoned = (Reader(service.tab(), run) for _ in range(3))
    deaf = service.tab(receive_buffer=4096)
    deaf.reading.clear()
    deaf.post("read_terminal", run=run, offset=eager.last["end"])
    tab.call("write_terminal", run=run, text=FLOOD)
    for reader in (eager, paused):
        received = reader.read_until(b":END").rpartition(b"BEGIN:")[2].partition(b":END")[0]
        assert hashlib.sha256(received).digest() == hashlib.sha256(sent).digest()
        until((service.project / "printed").exists)
    tab.call("write_terminal", run=run, text="cat flood; echo still $((6 * 7))\r")
    eager.read_until(b"still 42")
    screen = abandoned.read()
    assert (abandoned.last["fresh"], b"still 42" in screen) == (True, True)
    assert abandoned.last["skipped"] > TERMINAL_BACKLOG_BYTES


@given(st.lists(st.tuples(st.integers(1, 90_000), st.sampled_from([(80, 24), (45, 30)]))), st.data())
def test_the_backlog_gives_each_byte_within_its_bound_at_its_own_size(writes, data):
    backlog, printed, sizes = Backlog(limit=200_000), b"", b""
    for number, (length, size) in enumerate(writes):
        backlog.add(bytes([number]) * length, size)
        printed, sizes = printed + bytes([number]) * length, sizes + bytes([size[0]]) * length
    offset = data.draw(st.integers(max(0, len(printed) - 200_000), len(printed)))
    most = data.draw(st.integers(20_000, 200_000))
    while output := backlog.read(offset, most):
        assert len(output.data) <= most
        assert output.data == printed[offset : output.end]
        assert not sizes[offset : output.end].strip(bytes([output.columns]))
        offset = output.end
    assert offset == len(printed)
    assert len(printed) < 400_000 or backlog.read(0) is None


def test_attach_shows_the_screen_passes_keys_survives_a_restart_and_detaches(service, tab):
    run, _ = open_terminal(service, tab)
    tab.turn(run, "before")
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 70, 0, 0))
    modes, terminal = termios.tcgetattr(theirs), Terminal(70, 30)
    attached = service.spawn("attach", run, stdin=theirs, stdout=theirs)

    def shows(words):
        while select.select([ours], [], [], 0)[0]:
            terminal.feed(os.read(ours, 65536))
        return words in terminal.text()

    until(lambda: shows("echo: before"), terminal.text)
    os.write(ours, "café".encode())
    until(lambda: shows("café"), terminal.text)
    assert tab.call("read_terminal", run=run)["columns"] == 70
    service.signal(signal.SIGKILL)
    Screen(service.start(), run).press(" noir")
    until(lambda: shows("café noir"), terminal.text)
    os.write(ours, b"\x1d")
    until(lambda: shows("") and attached.poll() is not None)
    assert (attached.returncode, termios.tcgetattr(theirs)) == (0, modes)
    assert (shows("café"), terminal.mode(1000), len(service.json("ls"))) == (False, False, 1)
    assert "needs a terminal" in service.refused("attach", run)
