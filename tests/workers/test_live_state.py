import msgspec
import pytest
from trio.testing import wait_all_tasks_blocked

from etabli.protocol.patches import Patch, apply_patch
from etabli.protocol.run import Run
from etabli.protocol.state import RunState
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated, TurnEnded, TurnStarted


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


async def test_what_a_driver_yields_before_it_raises_is_published_and_wakes_those_who_wait(nursery):
    live, patches = LiveState(RunState(run=Run(run="r", cwd="/", opened_at=0)), lambda: 1), []
    live.apply(TurnStarted(None, 0))
    client, live.publish = as_json(live.state), patches.extend
    nursery.start_soon(live.until_a_turn_ends)
    await wait_all_tasks_blocked()

    def translate_an_odd_message():
        yield RunUpdated(session="s")
        yield TurnEnded("done")
        raise KeyError("a field that the agent left out")

    with pytest.raises(KeyError):
        live.apply(translate_an_odd_message())
    for patch in msgspec.convert(as_json(patches), list[Patch]):
        apply_patch(client, patch)
    assert client == as_json(live.state)
    assert [client["run"][name] for name in ("session", "state", "outcome")] == ["s", "ready", "done"]
    await wait_all_tasks_blocked()
    assert not nursery.child_tasks
