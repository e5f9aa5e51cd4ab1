import socket
import subprocess
import sys

import pytest

from etabli.protocol.private.framing import frame
from etabli.protocol.private.pipe import Call


@pytest.mark.parametrize("has_answered", [False, True])
def test_a_reader_leaves_quietly_when_the_supervisor_dies_in_an_exchange(instance, has_answered):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(frame(Call(1, b'{"type": "list_folders", "folder": ""}', folder=str(instance.project))))
        reader = subprocess.Popen(
            [sys.executable, "-m", "etabli.workers.helpers.project"],
            stdin=theirs,
            stdout=theirs,
            stderr=subprocess.PIPE,
            env=instance.env,
        )
        if has_answered:
            ours.recv(1, socket.MSG_PEEK)
    assert (reader.communicate()[1], reader.returncode) == (b"", 0)
