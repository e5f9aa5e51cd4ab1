"""The actor's clocks, at their real values, on the virtual clock. The worker is a stream that plays one."""

from unittest import mock

import msgspec
import pytest
import trio
from msgspec.structs import replace
from trio.testing import memory_stream_pair, wait_all_tasks_blocked

from etabli.protocol.private.framing import FrameReader, frame
from etabli.protocol.private.pipe import PIPE_VERSION, Greeting, Heartbeat, Leaving, Summary, ToWorker
from etabli.protocol.private.run_folder import Launch, Record, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Ending, Run
from etabli.protocol.state import Background
from etabli.supervisor.runs.actor import RunActor
from etabli.supervisor.runs.files import RunFiles
from etabli.supervisor.runs.viewers import Viewers
from etabli.supervisor.setup.settings import Settings

MINUTE = 60
RUN = Run(run="r", cwd="/", opened_at=0, worker_pid=1)


class PlayedWorker:
    def __init__(self, nursery, version=PIPE_VERSION):
        self.summary = Summary(RUN)
        self.awake = trio.Event()
        self.awake.set()
        self.swept = None
        self._alive = True
        self._nursery = nursery
        self._version = version
        self._stream = None
        self._speaking = trio.Lock()

    async def start(self):
        pass

    def attach(self):
        theirs, self._stream = memory_stream_pair()
        self._nursery.start_soon(self._serve, self._stream)
        return theirs

    async def _serve(self, stream):
        await self.awake.wait()
        await stream.send_all(frame(Greeting(self._version, 1, "r")) + frame(self.summary))
        frames = FrameReader()
        async for chunk in stream:
            frames.feed(chunk)
            for payload in iter(frames.take, None):
                if self.awake.is_set() and msgspec.msgpack.decode(payload, type=ToWorker) == Heartbeat():
                    await self._say(Heartbeat())

    async def tell(self, state="ready", silent_for=None):
        command = Background(id="b", command="serve", started_at=0, wrote_at=0, silent_for=silent_for)
        self.summary = Summary(replace(RUN, state=state), background=() if silent_for is None else (command,))
        await self._say(self.summary)
        await wait_all_tasks_blocked()

    async def _say(self, message):
        async with self._speaking:
            if self._alive:
                await self._stream.send_all(frame(message))

    async def _leave(self):
        await self._say(Leaving(Ending("stopped", 0, "close")))
        self.kill()

    def is_alive(self):
        return self._alive

    def ask_to_stop(self):
        if self.awake.is_set():
            self._nursery.start_soon(self._leave)

    def kill(self):
        self._alive = False
        self._stream.send_stream.close()

    async def clean_up(self, registry, cli_pid, *, kill_all):
        self.swept = kill_all


@pytest.fixture
async def begin(nursery, tmp_path):
    async def begin(**options):
        record = Record(launch=Launch(idle_timeout=1, request_timeout=1), summary=Summary(RUN), registry="")
        actor = RunActor(
            record,
            RunFiles(RunFolder(tmp_path)),
            None,
            Settings().idle_timeout,
            nursery,
            lambda: None,
            Viewers(),
        )
        worker = PlayedWorker(nursery, **options)
        actor.start(worker)
        await actor.settled.wait()
        return actor, worker

    return begin


async def minutes_to_collection(actor):
    await actor.over.wait()
    assert actor.run.ending.reason == "idle"
    return round(trio.current_time() / MINUTE, 1)


async def test_an_unused_run_is_collected_after_thirty_minutes(autojump_clock, begin):
    actor, worker = await begin()
    assert await minutes_to_collection(actor) == 30
    assert worker.swept is False


async def test_a_gesture_starts_the_thirty_minutes_again_and_a_glance_does_not(autojump_clock, begin):
    actor, _ = await begin()
    await trio.sleep(29 * MINUTE)
    actor.call(b"{}")
    await trio.sleep(29 * MINUTE)
    actor.join(glance := mock.Mock(), protects=False)
    actor.leave(glance)
    assert await minutes_to_collection(actor) == 59


async def test_an_open_tab_protects_it_all_night(autojump_clock, begin):
    actor, _ = await begin()
    actor.join(tab := mock.Mock(), protects=True)
    await trio.sleep(480 * MINUTE)
    actor.leave(tab)
    assert await minutes_to_collection(actor) == 510


@pytest.mark.parametrize("state", ["working", "waiting"])
async def test_work_protects_it(autojump_clock, begin, state):
    actor, worker = await begin()
    await worker.tell(state)
    await trio.sleep(90 * MINUTE)
    await worker.tell("ready")
    assert await minutes_to_collection(actor) == 120


async def test_a_background_command_protects_it_until_it_has_been_silent_for_thirty_minutes(
    autojump_clock, begin
):
    actor, worker = await begin()
    for _ in range(4):
        await trio.sleep(25 * MINUTE)
        await worker.tell(silent_for=0)
    await trio.sleep(20 * MINUTE)
    await worker.tell(silent_for=20 * MINUTE)
    assert await minutes_to_collection(actor) == 130


async def test_a_stop_frees_the_place_at_once_and_a_frozen_worker_is_killed_just_after_five_seconds(
    autojump_clock, begin
):
    actor, worker = await begin()
    worker.awake = trio.Event()
    actor.stop("stopped")
    assert not actor.holds_a_place
    await actor.over.wait()
    assert 5 < trio.current_time() < 5.3
    assert (actor.run.state, actor.run.ending.step, worker.swept) == ("ended", "kill", True)


async def test_a_worker_that_hangs_is_reported_within_ten_seconds_and_forgiven_when_it_wakes(
    autojump_clock, begin
):
    actor, worker = await begin()
    await worker.tell(silent_for=5)
    worker.awake = trio.Event()
    actor.join(tab := mock.Mock(), protects=True)
    await trio.sleep(10.5)
    shown = msgspec.json.decode(tab.snapshot.call_args.args[1])
    assert (shown["run"]["trouble"], shown["background"][0]["silent_for"]) == ("worker_hung", 15)
    with pytest.raises(Refusal, match="does not answer"):
        actor.call(b"{}")
    worker.awake.set()
    await trio.sleep(20)
    assert actor.run.trouble is None


async def test_a_worker_of_another_version_is_listed_and_can_be_stopped(autojump_clock, begin):
    actor, _ = await begin(version=PIPE_VERSION + 1)
    await trio.sleep(MINUTE)
    assert actor.run.trouble == "other_version"
    with pytest.raises(Refusal, match="another version"):
        actor.call(b"{}")
    actor.stop("stopped")
    await actor.over.wait()
    assert actor.run.state == "ended"
