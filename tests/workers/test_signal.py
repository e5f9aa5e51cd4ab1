import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from etabli.workers.run.signal import Signal


async def test_every_task_whose_condition_holds_goes_on_even_if_the_first_is_cancelled(nursery):
    signal, facts, done, first = Signal(), set(), [], trio.CancelScope()

    async def wait(fact, scope):
        with scope:
            await signal.until(lambda: fact in facts)
            done.append(fact)

    for fact in ("never", "a", "b", "c"):
        nursery.start_soon(wait, fact, first if fact == "never" else trio.CancelScope())
        await wait_all_tasks_blocked()
    first.cancel()
    facts.add("a")
    signal.wake()
    # What changes before the waker next yields counts too.
    facts.add("c")
    await wait_all_tasks_blocked()
    assert sorted(done) == ["a", "c"]
    facts.add("b")
    signal.wake()
    await wait_all_tasks_blocked()
    assert done[2:] == ["b"]


async def test_a_task_does_not_hear_its_own_earlier_wake(nursery, autojump_clock):
    signal = Signal()
    nursery.start_soon(signal.until, lambda: False)
    await wait_all_tasks_blocked()
    signal.wake()
    with trio.move_on_after(1) as waiting:
        await signal.next()
    assert waiting.cancelled_caught


async def test_a_condition_that_raises_does_so_in_its_own_task(nursery):
    signal, divisors = Signal(), [1]
    nursery.start_soon(signal.until, lambda: False)
    await wait_all_tasks_blocked()

    async def spoil():
        divisors[0] = 0
        signal.wake()

    nursery.start_soon(spoil)
    with pytest.raises(ZeroDivisionError):
        await signal.until(lambda: 1 / divisors[0] < 0)
