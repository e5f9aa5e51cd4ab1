"""The scheduler on a virtual clock."""

import random

import pytest
import trio

from etabli.protocol.commands import EditSchedule, Open, ResumeSchedule
from etabli.protocol.limits import FIRINGS_KEPT, SENT_MESSAGES_KEPT
from etabli.protocol.private.queueing import ACCEPTED_KEPT, remembers_all_since, with_accepted
from etabli.protocol.private.run_limits import AFTER_LIMIT_TEXT
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Queued
from etabli.supervisor.schedules.scheduler import LOOK_SECONDS
from tests.support.virtual_runs import DAY, HOUR, World, at, on_virtual_disk


@pytest.fixture
def world(tmp_path, monkeypatch):
    return on_virtual_disk(World(tmp_path), monkeypatch)


@pytest.mark.parametrize(
    ("eve", "expected"),
    [
        ("2031-03-29T12:00+01", ["2031-03-30T03:00+02", "2031-03-31T02:30+02"]),
        ("2031-10-25T12:00+02", ["2031-10-26T02:30+02", "2031-10-27T02:30+01"]),
    ],
)
async def test_it_fires_on_time_and_once_a_night_through_daylight_saving(
    autojump_clock, world, eve, expected
):
    world.set_clock(at(eve))
    async with world.service():
        await world.add("30 2 * * *", "Europe/Paris")
        await trio.sleep(2 * DAY)
        assert [time for _, time in world.delivered] == pytest.approx([*map(at, expected)], rel=0, abs=0.01)
        assert world.results == ["done", "done"]


async def test_a_clock_that_is_set_back_repeats_nothing_even_after_an_edit_or_a_restart(
    autojump_clock, world
):
    async with world.service() as scheduler:
        await world.add("0 * * * *")
        await trio.sleep(3 * HOUR)
        world.ahead -= 2.5 * HOUR
        await scheduler.pause(world.id)
        await scheduler.resume(ResumeSchedule(world.id))
        await scheduler.edit(EditSchedule(world.id, cron="0 */1 * * *"))
    async with world.service():
        await trio.sleep(3.5 * HOUR)
        assert [each.at % DAY / HOUR for each in world.schedule.firings] == [1, 2, 3, 4]
        assert len(world.delivered) == 4


async def test_after_a_week_asleep_one_catches_up_and_the_rest_are_missed(autojump_clock, world):
    async with world.service():
        await world.add("0 * * * *")
        await trio.sleep(1)
        world.ahead += 7 * DAY
        await trio.sleep(LOOK_SECONDS)
        *missed, caught_up = world.schedule.firings
        assert ({each.result for each in missed}, sum(each.count for each in missed)) == ({"missed"}, 167)
        assert (caught_up.at, caught_up.result) == (at("2031-01-08T00:00Z"), "done")
        assert (len(world.delivered), world.schedule.next) == (1, caught_up.at + HOUR)


async def test_skips_are_told_once_for_each_cause_and_never_push_out_the_firing_at_work(
    autojump_clock, world
):
    world.ends_at_once = False
    async with world.service():
        await world.add("* * * * *")
        await trio.sleep(180)
        assert world.results == ["working", "skipped", "skipped"]
        world.change({"state": "waiting", "asking": ("request",)})
        await trio.sleep(FIRINGS_KEPT * 60)
        world.end_turn("expired")
        assert world.results == ["expired", *["skipped"] * (FIRINGS_KEPT - 1)]
        assert [each.text for each in world.told] == [
            "The run r was still at work on the previous firing.",
            "The run r was waiting for an answer.",
        ]


@pytest.mark.parametrize(
    ("run", "queue"),
    [
        ({"queue_paused": True, "queued": 1}, (Queued("theirs", "hold this"),)),
        ({"outcome": "limited", "resets_at": at("2031-01-02T00:00Z")}, ()),
        # Limits reset on the hour, as many schedules fire, and a message would call off the coming try.
        ({"outcome": "limited", "resets_at": 1, "continues_at": at("2031-01-01T00:01:02Z")}, ()),
        ({"budget": 1, "spent": 1}, ()),
    ],
)
async def test_it_leaves_a_held_run_alone(autojump_clock, world, run, queue):
    async with world.service():
        await world.add("* * * * *")
        world.change(run, queue=queue)
        await trio.sleep(60)
        assert (world.delivered, world.schedule.firings[0].problem.code) == ([], "queue_held")


@pytest.mark.parametrize("target", [{"run": "r"}, {"opening": Open("/project")}])
async def test_a_firing_lasts_through_a_usage_limit_to_the_turn_that_takes_it_up(
    autojump_clock, world, target
):
    world.ends_at_once = False
    async with world.service():
        await world.add("* * * * *", **target)
        await trio.sleep(60)
        world.change({"continues_at": world.clock() + 60})
        world.end_turn("limited")
        await trio.sleep(60)
        taking_up = Queued("again", AFTER_LIMIT_TEXT)
        waits_for_a_place = {"continues_at": None, "asleep": True, "queued": 1}
        world.change(waits_for_a_place, queue=(taking_up,))
        await trio.sleep(60)
        world.change({"asleep": False, "queued": 0}, queue=(), started=taking_up, last_turn=None)
        world.end_turn()
        assert (world.results, world.schedule.spent) == (["done", "skipped", "skipped"], 2)


async def test_a_message_that_a_shutdown_held_up_is_not_forgotten_as_sent(autojump_clock, world):
    count = SENT_MESSAGES_KEPT + 1
    async with world.service():
        for delay in range(count):
            await world.add(at=world.clock() + 1 + delay, opening=Open("/project"))
        world.refusal = Refusal("shutting_down")
        await trio.sleep(60)
    world.refusal = None
    async with world.service():
        await trio.sleep(1)
        assert len(world.delivered) == count


async def test_its_own_message_in_a_paused_queue_gives_way_to_the_next(autojump_clock, world):
    world.ends_at_once = False
    async with world.service():
        await world.add("* * * * *")
        await trio.sleep(60)
        cut = {"state": "ready", "queue_paused": True, "queued": 1}
        world.change(cut, queue=(world.now_is.started,), started=None, in_turn=False)
        await trio.sleep(60)
        assert (world.results, world.now_is.queue) == (["interrupted", "working"], ())


async def test_its_cap_counts_only_its_own_turns_and_raising_it_goes_on(autojump_clock, world):
    async with world.service() as scheduler:
        await world.add("* * * * *", budget=2)
        await trio.sleep(60)
        world.change(started=Queued("theirs", "chat"))
        world.end_turn()
        await trio.sleep(300)
        assert (world.results, world.schedule.spent, len(world.told)) == (["done", "done"], 2, 1)
        with pytest.raises(Refusal, match=r"its cap of \$2\.00;"):
            await scheduler.fire(world.id)
        await scheduler.edit(EditSchedule(world.id, budget=3))
        await trio.sleep(300)
        assert (world.results, world.schedule.problem.subject) == (["done"] * 3, "3.00")


async def test_a_passing_fault_costs_an_occurrence_and_a_lasting_one_pauses(autojump_clock, world):
    async with world.service():
        await world.add("* * * * *")
        world.refusal = Refusal("worker_hung", "r")
        await trio.sleep(120)
        assert (world.results, world.schedule.paused, len(world.told)) == (["refused"] * 2, False, 1)
        world.refusal = Refusal("run_archived", "r")
        await trio.sleep(600)
        assert (len(world.results), world.schedule.problem.code, len(world.told)) == (3, "run_archived", 2)


async def test_a_message_that_is_refused_keeps_its_text_until_it_is_sent(autojump_clock, world):
    async with world.service() as scheduler:
        await world.add(at=world.clock() + 90)
        world.refusal = Refusal("run_ended", "r")
        await trio.sleep(HOUR)
        assert [each.text for each in scheduler.waiting_for("r", "later")] == ["go"]
        await scheduler.resume(ResumeSchedule(world.id))
        await trio.sleep(HOUR)
        assert (world.results, len(world.delivered)) == (["refused", "done"], 1)
        for _ in range(SENT_MESSAGES_KEPT + 5):
            await world.add(at=world.clock() + 1)
        await trio.sleep(2)
        assert (len(scheduler.all()), scheduler.waiting_for("r", "later")) == (SENT_MESSAGES_KEPT, [])


async def test_after_an_outage_a_run_gets_its_messages_in_order(autojump_clock, world):
    async with world.service():
        for delay in random.Random(0).sample(range(1, 11), 10):
            await world.add(at=world.clock() + delay)
    world.ahead += DAY
    async with world.service() as scheduler:
        await trio.sleep(1)
        by_time = sorted(scheduler.all(), key=lambda each: each.at)
        assert [each.firings[0].prompt for each in by_time] == list(dict(world.delivered))


async def test_many_that_fail_for_one_cause_make_one_notification(autojump_clock, world):
    async with world.service() as scheduler:
        for _ in range(10):
            await world.add("0 * * * *")
        world.refusal = Refusal("folder_missing", "/project")
        await trio.sleep(HOUR)
        assert ([each.paused for each in scheduler.all()], len(world.told)) == ([True] * 10, 1)


async def test_nothing_fires_that_a_full_disk_could_not_record(autojump_clock, world):
    world.ends_at_once = False
    async with world.service():
        await world.add("0 * * * *")
        await trio.sleep(HOUR)
        world.is_full = True
        world.end_turn()
        await trio.sleep(2 * HOUR)
        assert (world.results, len(world.delivered)) == (["done"], 1)
        assert ["No space left" in each.text for each in world.told] == [True]
        world.is_full = False
        await trio.sleep(LOOK_SECONDS + 1)
    async with world.service():
        assert world.results == ["done", "missed", "working"]


@pytest.mark.parametrize("spoil", [lambda _: b"{", lambda text: text.replace(b'"version":1', b'"version":2')])
async def test_a_file_that_cannot_be_read_is_kept_and_reported(autojump_clock, world, spoil):
    async with world.service():
        await world.add("* * * * *")
    file = world.state / "schedules" / f"{world.id}.json"
    file.write_bytes(spoiled := spoil(file.read_bytes()))
    async with world.service() as scheduler:
        await trio.sleep(HOUR)
        with pytest.raises(Refusal, match="damaged or of a later version"):
            await scheduler.resume(ResumeSchedule(world.id))
        assert [each.problem.code for each in scheduler.all()] == ["schedule_damaged"]
        assert (file.read_bytes(), world.delivered, len(world.told)) == (spoiled, [], 1)


async def test_a_message_that_a_power_cut_may_have_hidden_is_not_sent_again(
    autojump_clock, world, monkeypatch
):
    async with world.service():
        await world.add(at=world.clock() + 1)
        world.refusal = Refusal("shutting_down")
        await trio.sleep(2)
    world.refusal = None
    monkeypatch.setattr("psutil.boot_time", world.clock)
    async with world.service():
        await trio.sleep(HOUR)
        assert (world.delivered, world.results, world.schedule.problem.code) == (
            [],
            ["missed"],
            "not_delivered",
        )


@pytest.mark.parametrize("seed", range(8))
async def test_through_kills_and_clock_changes_each_occurrence_has_one_row_and_one_message_at_most(
    autojump_clock, world, seed
):
    chance, start = random.Random(seed), world.clock()
    async with world.service():
        await world.add("* * * * *")

    async def maybe_die():
        if chance.random() < 0.2:
            world.nursery.cancel_scope.cancel()
        await trio.lowlevel.checkpoint()

    world.step, latest = maybe_die, start
    while latest < start + 80 * 60:
        world.forgets = chance.random() < 0.2
        async with world.service():
            await trio.sleep(chance.uniform(0, 150))
        world.ahead += chance.choice((0, 0, 0, -100, 200))
        latest = max(latest, world.clock())
    world.step = trio.lowlevel.checkpoint
    world.set_clock(latest)
    async with world.service():
        await trio.sleep(90)
        firings, prompts = world.schedule.firings, [prompt for prompt, _ in world.delivered]
    assert [each.at for each in firings] == [start + 30 + 60 * n for n in range(len(firings))]
    assert firings[-1].at > latest
    assert len(prompts) == len(set(prompts)) > 10
    assert {each.result for each in firings} <= {"done", "sent", "missed"}
    assert {each.prompt for each in firings if each.result != "missed"} <= set(prompts)
    assert set(prompts) <= {each.prompt for each in firings}


def test_a_long_lived_run_is_known_to_lack_a_message_until_it_may_have_forgotten_it():
    accepted = tuple(f"earlier {number}" for number in range(ACCEPTED_KEPT))
    last = accepted[-1]
    for id in ("ours", *(f"later {number}" for number in range(ACCEPTED_KEPT - 1))):
        assert remembers_all_since(accepted, last)
        accepted = with_accepted(accepted, id)
    assert accepted[0] == "ours"
    assert not remembers_all_since(with_accepted(accepted, "one more"), last)
