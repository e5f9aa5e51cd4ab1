"""Whatever bytes come down a pipe, its reader takes the frames before them and then gives that pipe up."""

import os
import socket

import msgspec
import trio
from trio.lowlevel import FdStream

from etabli.protocol.private import pipe
from etabli.protocol.private.framing import frame
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.protocol.state import Queued
from etabli.supervisor.processes.pipes import WorkerPipes
from etabli.workers.run.pipes import Pipes, PipeServer
from tests.fuzz.mutating import fuzz, spoil_bytes

RUN = Run(run="run", cwd="/café", opened_at=1.5)
GREETING = pipe.Greeting(pipe.PIPE_VERSION, 2, "run")
FROM_WORKER = [
    pipe.Summary(RUN, (Queued("q", "Sand it"),), briefs={"r": "Bash"}, draft="half"),
    pipe.Changed(b"[]"),
    pipe.Returned(0, problem=Refusal("unknown_item", "été").problem),
    pipe.SnapshotTaken(3, b"{}"),
    pipe.Foreground("vim"),
    pipe.Heartbeat(),
]
TO_WORKER = [
    pipe.Call(1, b"{}", (pipe.Attachment("image/png", b"\x89"),), "/café", "phone", (RUN,)),
    pipe.TakeSnapshot(),
    pipe.SettingsChanged(continue_after_limit=True),
]


def spoiled(chance, message):
    """Half the time its length is right, so that its payload is read."""
    if chance.random() < 0.5:
        return spoil_bytes(chance, frame(message))
    return frame(msgspec.Raw(spoil_bytes(chance, msgspec.msgpack.encode(message))))


def stream_of(chance, good, kinds):
    return b"".join([*map(frame, good), *(spoiled(chance, each) for each in chance.choices(kinds, k=2))])


def holding(data):
    reading, writing = os.pipe()
    os.write(writing, data)
    os.close(writing)
    return FdStream(reading)


def nowhere():
    return FdStream(os.open(os.devnull, os.O_WRONLY))


@fuzz(1000)
def test_the_supervisor_outlives_any_bytes_from_a_worker(chance):
    good, heard = [GREETING, *chance.choices(FROM_WORKER, k=2)][: chance.randrange(4)], []
    data = stream_of(chance, good, FROM_WORKER if good else [GREETING])
    reader = WorkerPipes("run", heard.append, lambda: None)
    trio.run(reader._serve, trio.StapledStream(nowhere(), holding(data)))
    assert heard[: len(good)] == good


class Owner(list):
    def received(self, pipes, message):
        self.append(message)

    def detached(self, pipes):
        self.append("detached")


@fuzz(1000)
def test_a_worker_outlives_any_bytes_from_a_supervisor(chance):
    good, owner = chance.choices(TO_WORKER, k=chance.randrange(3)), Owner()
    with socket.socket(socket.AF_UNIX) as unused:
        outgoing, incoming = nowhere(), holding(stream_of(chance, good, TO_WORKER))
        trio.run(PipeServer(unused, owner)._use, Pipes(outgoing), incoming, outgoing)
    assert (owner[: len(good)], owner[-1]) == (good, "detached")
