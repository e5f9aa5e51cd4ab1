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
