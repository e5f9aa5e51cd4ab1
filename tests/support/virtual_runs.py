"""What the scheduler meets on a virtual clock: its real files, and a run that does as each test says."""

import contextlib
import errno
from datetime import datetime

import trio
import trio.testing
from msgspec.structs import replace

from etabli.protocol.commands import AddSchedule
from etabli.protocol.private.pipe import Summary
from etabli.protocol.run import Run
from etabli.protocol.state import Queued, TurnOutcome
from etabli.supervisor.runs.table import new_run_id
from etabli.supervisor.schedules import store
from etabli.supervisor.schedules.scheduler import Scheduler

HOUR, DAY = 3600, 86400


def at(text):
    return datetime.fromisoformat(text).timestamp()


class World:
    """In place of the RunClient. It has no memory of ids, so a message that is sent twice shows twice."""

    def __init__(self, state):
        self.state, self.ahead, self.is_full = state, at("2031-01-01T00:00:30Z"), False
        self.delivered, self.told, self.listeners = [], [], []
        self.refusal, self.ends_at_once, self.forgets = None, True, False
        self.now_is = Summary(
            Run(run="r", cwd="/project", opened_at=0, driver="sdk", capabilities=("budget",))
        )
        self.step = trio.lowlevel.checkpoint

    def clock(self):
        return self.ahead + trio.current_time()

    def set_clock(self, to):
        self.ahead += to - self.clock()

    @contextlib.asynccontextmanager
    async def service(self):
        async with trio.open_nursery() as self.nursery:
            self.scheduler = Scheduler(self.state, self, self.told.append, self.nursery, self.clock)
            self.scheduler.adopt()
            yield self.scheduler
            self.nursery.cancel_scope.cancel()
        self.listeners.clear()

    async def add(self, cron=None, zone="UTC", **fields):
        fields = fields if "opening" in fields else {"run": "r"} | fields
        self.id = (await self.scheduler.add(AddSchedule("go", cron, zone, **fields))).id

    @property
    def schedule(self):
        return self.scheduler.table.shown(self.id)

    @property
    def results(self):
        return [each.result for each in self.schedule.firings]

    def change(self, run=None, **fields):
        self.now_is = replace(self.now_is, run=replace(self.now_is.run, **run or {}), **fields)
        for listener in self.listeners:
            listener(self.now_is.run)

    def end_turn(self, outcome="done"):
        run = {"state": "ready", "outcome": outcome, "asking": (), "spent": self.now_is.run.spent + 1}
        self.change(run, started=None, in_turn=False, last_turn=TurnOutcome(self.now_is.started.id, "done"))

    def listen(self, listener):
        self.listeners.append(listener)

    def run(self, id):
        return self.now_is.run

    def summary(self, id):
        return self.now_is

    async def checked_run(self, id, budget):
        return self.now_is.run

    async def checked_opening(self, opening, budget, lacking):
        return opening

    async def real_folder(self, typed):
        return typed

    async def remember(self, opening):
        pass

    async def revive(self, id, **consent):
        self.refusal = None

    async def withdraw(self, id, prompt):
        self.change(queue=tuple(each for each in self.now_is.queue if each.id != prompt))

    def last_accepted(self, id):
        return None

    async def trace(self, id, prompt, sent_after):
        return "unknown" if self.forgets else "taken" if prompt in dict(self.delivered) else "absent"

    async def deliver(self, schedule, prompt, images):
        await self.step()
        if self.refusal:
            raise self.refusal
        if schedule.opening:
            self.now_is = replace(self.now_is, run=replace(self.now_is.run, work=new_run_id(prompt)))
        self.delivered.append((str(prompt), self.clock()))
        self.change({"state": "working", "outcome": None}, started=Queued(str(prompt), "go"), in_turn=True)
        if self.ends_at_once:
            self.end_turn()
        await self.step()
        return self.now_is.run


def on_virtual_disk(world, monkeypatch):
    # The virtual clock would jump while a thread works.
    async def in_place(function, *arguments, **options):
        await world.step()
        function(*arguments)
        await world.step()

    def write(path, content):
        if world.is_full:
            raise OSError(errno.ENOSPC, "No space left on device")
        path.write_bytes(content)

    monkeypatch.setattr(trio.to_thread, "run_sync", in_place)
    monkeypatch.setattr(store, "write_private", write)
    monkeypatch.setattr("psutil.boot_time", lambda: 0)
    return world
