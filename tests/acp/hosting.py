"""The driver and its run in the test's own process, on the fake agent and on a virtual clock."""

import contextlib
import json
import time
import uuid

import trio
from msgspec import to_builtins

from etabli.protocol import commands
from etabli.protocol.agents import AgentKind
from etabli.protocol.private.pipe import Attachment, Call
from etabli.protocol.private.run_folder import Launch, RunFolder
from etabli.protocol.run import Run
from etabli.workers.drivers.acp.driver import AcpDriver
from etabli.workers.run.driver import Host
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.requests import Requests
from tests.support import fake_agent
from tests.support.waiting import PATIENCE

PICTURE = Attachment("image/png", b"\x89PNG\r\n\x1a\n")


class Hosted:
    def __init__(self, folder, agent, resume, choices):
        self._log = folder / f"{uuid.uuid4()}.jsonl"
        command = tuple(agent.pop("command", None) or fake_agent.command(log=str(self._log), **agent))
        kind = AgentKind(name="fake", title="Fake", command=command)
        launch = Launch(
            agent=kind, resume=resume, new_session=str(uuid.uuid4()), idle_timeout=600, request_timeout=600
        )
        told = {"agent": "fake", "agent_title": "Fake", "capabilities": kind.capabilities} | choices
        run = Run(run="run", cwd=str(folder), opened_at=0, driver="acp", session=resume, **told)
        launch, self.state = AcpDriver.open(launch, run)
        self.live = LiveState(self.state, time.time)
        host = Host(self.live, Requests(self.live, launch), launch, RunFolder(folder), lambda: None, _no_wait)
        self.run = HostedRun(AcpDriver(host))
        self.ending = None

    async def host(self):
        self.ending = await self.run.until_ended()

    async def until(self, condition):
        """By the real clock, which the agent lives by."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"never happened: {self.state}, {self.live.end}"
            await trio.to_thread.run_sync(time.sleep, 0.002)
        return value

    async def after(self, clock, seconds, condition):
        """Lets at most that long pass, and gives how long it took."""
        start = clock.current_time()
        while not condition():
            assert clock.current_time() - start < seconds, f"not within {seconds} s: {self.state}"
            await trio.to_thread.run_sync(time.sleep, 0.002)
            clock.jump(min(seconds / 50, 0.5) if seconds < 60 else 2)
        return clock.current_time() - start

    async def call(self, row, *fields, images=(), **named):
        command = row("run", *fields, **named)
        reply = self.run.obey(command, Call(1, b"", images=images))
        return await reply if hasattr(reply, "__await__") else reply

    async def send(self, text, images=()):
        return (await self.call(commands.Send, text, images=images)).prompt

    async def finish(self, prompt):
        await self.until(lambda: self.state.last_turn and self.state.last_turn.prompt == prompt)
        return self.state.last_turn.result

    async def turn(self, text, images=()):
        return await self.finish(await self.send(text, images))

    async def answer(self, decision, index=0):
        await self.until(lambda: self.state.requests)
        await self.call(commands.Answer, self.state.requests[index].id, decision)

    async def ended(self):
        return await self.until(lambda: self.ending)

    @property
    def heard(self):
        """All that the agent has read."""
        lines = self._log.read_text().split("\n")[:-1] if self._log.exists() else []
        return [json.loads(line) for line in lines]

    def params(self, method):
        return [each["params"] for each in self.heard if each.get("method") == method]

    def shown(self, *fields):
        """These fields of each item since the last prompt."""
        items = to_builtins(self.state.thread)
        last = max(index for index, item in enumerate(items) if item["kind"] in ("prompt", "command"))
        return [tuple(item.get(field) for field in fields) for item in items[last + 1 :]]


async def _no_wait(_):
    pass


@contextlib.asynccontextmanager
async def hosting(folder, *, resume=None, choices=None, **agent):
    hosted = Hosted(folder, agent, resume, choices or {})
    async with trio.open_nursery() as nursery:
        nursery.start_soon(hosted.host)
        try:
            yield hosted
        finally:
            hosted.run.stop("stopped")
            with trio.CancelScope(shield=True):
                await hosted.ended()
