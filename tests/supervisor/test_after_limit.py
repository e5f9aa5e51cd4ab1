"""Going on after a usage limit, on a virtual clock: the real reducer, scheduler and files, with no agent."""

import contextlib
import itertools
import uuid

import pytest
import trio
from msgspec.structs import replace

from etabli.protocol.commands import SetLimits
from etabli.protocol.drivers import CAPABILITIES
from etabli.protocol.private.pipe import Summary
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Queued, RateLimit, RunState
from etabli.protocol.thread import USAGE_LIMIT, Notice, Text
from etabli.supervisor.schedules.after_limit import AfterLimit
from etabli.supervisor.schedules.scheduler import LOOK_SECONDS
from etabli.workers.state import events
from etabli.workers.state.reducer import Reducer
from tests.support.virtual_runs import DAY, HOUR, World, on_virtual_disk


class LimitedWorld(World):
    """Its run takes an id once, as a real one does."""

    def __init__(self, state):
        super().__init__(state)
        capabilities = CAPABILITIES["claude-sdk"]
        run = replace(self.now_is.run, capabilities=capabilities, continue_after_limit=True)
        self.reducer = Reducer(RunState(run=run))
        self.is_limited, self.resets_at = True, None
        self.now_is = Summary(run)

    @contextlib.asynccontextmanager
    async def service(self):
        async with super().service() as scheduler:
            self.nursery.start_soon(AfterLimit(self, scheduler, self.told.append).serve)
            yield scheduler

    def apply(self, *happenings):
        self.reducer.apply(happenings, self.clock())
        state = self.reducer.state
        self.now_is = Summary(state.run, last_turn=state.last_turn)
        self.change()

    def turn(self, text="hello", id=None):
        id = str(id or uuid.uuid4())
        self.apply(events.RunUpdated(continues_at=None), events.TurnStarted(Queued(id, text), self.clock()))
        self.reducer.state.rate_limits = [RateLimit("five_hour", "rejected", 1, self.resets_at)]
        last = Notice(id, "", "api_error", USAGE_LIMIT) if self.is_limited else Text(id, "Done.")
        self.apply(events.ItemPlaced(last), events.TurnEnded("error" if self.is_limited else "done"))

    def all(self):
        return [self.now_is.run]

    def doing(self, work):
        return self.now_is.run

    async def checked_run(self, id, budget):
        if self.refusal:
            raise self.refusal
        return self.now_is.run

    async def call_off(self, id):
        self.apply(events.LimitsSet(SetLimits(id, call_off=True), self.clock()))

    async def deliver(self, schedule, prompt, images):
        if str(prompt) not in dict(self.delivered):
            self.delivered.append((str(prompt), self.clock()))
            self.turn(schedule.text, prompt)
        return self.now_is.run


@pytest.fixture
def world(tmp_path, monkeypatch):
    return on_virtual_disk(LimitedWorld(tmp_path), monkeypatch)


@pytest.mark.parametrize("ago", [None, HOUR], ids=["missing", "past"])
async def test_with_no_reset_ahead_it_backs_off_and_gives_up_after_five_tries(autojump_clock, world, ago):
    async with world.service():
        world.resets_at, start = ago and world.clock() - ago, world.clock()
        world.turn()
        await trio.sleep(DAY)
    times = [start, *(at for _, at in world.delivered)]
    assert [round(b - a) for a, b in itertools.pairwise(times)] == [60, 600, 1800, 5400, 10800]
    assert (world.now_is.run.outcome, world.now_is.run.continues_at) == ("limited", None)


async def test_it_goes_on_once_after_a_reset_that_passed_while_the_machine_slept(autojump_clock, world):
    async with world.service():
        world.resets_at = world.clock() + HOUR
        world.turn()
        await trio.sleep(60)
        world.is_limited = False
        world.ahead += 7 * DAY
        await trio.sleep(LOOK_SECONDS + 1)
        assert (len(world.delivered), world.now_is.run.outcome) == (1, "done")
    async with world.service():
        await trio.sleep(DAY)
    assert len(world.delivered) == 1


async def test_a_try_that_was_sent_early_does_not_use_up_the_one_at_the_same_reset(autojump_clock, world):
    async with world.service() as scheduler:
        world.resets_at = world.clock() + HOUR
        world.turn()
        await trio.sleep(60)
        await scheduler.fire(scheduler.all()[0].id)
        await trio.sleep(60)
        world.turn("Are you back?")
        world.is_limited = False
        await trio.sleep(DAY)
    assert [at for _, at in world.delivered][1:] == [pytest.approx(world.resets_at + 2, rel=0, abs=0.01)]


async def test_a_reload_as_it_is_being_scheduled_does_not_call_it_off(autojump_clock, world):
    async with world.service():
        world.refusal = Refusal("shutting_down")
        world.turn()
        await trio.sleep(1)
    world.refusal, world.is_limited = None, False
    async with world.service():
        await trio.sleep(HOUR)
    assert (len(world.delivered), world.told) == (1, [])
