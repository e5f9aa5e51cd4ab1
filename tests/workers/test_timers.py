"""A worker's own timers, at their real values, on the virtual clock."""

from unittest import mock

import pytest
import trio
from claude_agent_sdk import PermissionResultAllow, PermissionResultDeny, ToolPermissionContext

from etabli.protocol.commands import Answer, Hold, Release, Send, SetLimits
from etabli.protocol.limits import NEVER
from etabli.protocol.private.pipe import Call
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.run import Run
from etabli.protocol.state import Alert, RunState
from etabli.supervisor.setup.settings import Settings
from etabli.workers.drivers.claude.live import timers
from etabli.workers.drivers.claude.live.pacing import Pace
from etabli.workers.drivers.claude.sdk.allow_rules import AllowRules
from etabli.workers.drivers.claude.sdk.config_gate import ConfigGate
from etabli.workers.drivers.claude.sdk.driver import SdkDriver
from etabli.workers.drivers.claude.sdk.permissions import Permissions
from etabli.workers.drivers.claude.sdk.watchdog import Watchdog
from etabli.workers.drivers.claude.transcript.rows import ResultDetails
from etabli.workers.run.driver import Host
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.publisher import Publisher
from etabli.workers.run.requests import Requests
from etabli.workers.state.events import TurnEnded, TurnProgressed, TurnStarted

MINUTE = 60
YEAR = 365 * 86400
CALL = Call(1, b"")


@pytest.fixture
def agent():
    launch = Launch(idle_timeout=Settings().idle_timeout, request_timeout=Settings().request_timeout)
    live = LiveState(RunState(run=Run(run="r", cwd="/", opened_at=0)), trio.current_time)
    return SdkDriver(Host(live, Requests(live, launch), launch, None, lambda: None, None))


@pytest.fixture
def can_use_tool(agent, nursery):
    gate = ConfigGate(agent.live, agreed=())
    return Permissions(agent.host, AllowRules(agent.host, None, gate), gate, None, nursery).can_use_tool


@pytest.fixture
def run(agent):
    return HostedRun(agent)


async def test_a_request_is_denied_after_fifteen_minutes_and_a_late_answer_changes_nothing(
    autojump_clock, agent, can_use_tool
):
    patches = []
    agent.live.publish = patches.extend
    result = await can_use_tool("Bash", {"command": "rm x"}, ToolPermissionContext())
    assert trio.current_time() == 15 * MINUTE
    assert result == PermissionResultDeny(message="Denied: nobody answered within 15 minutes.")
    assert agent.live.state.requests == []
    assert [(each.text, each.answer) for each in agent.live.state.decisions] == [("rm x", "expired")]
    asked = patches[0].value
    assert agent.host.requests.answer(Answer("r", asked.id, "allow")) is False


async def test_a_request_can_wait_for_ever_and_a_new_timeout_applies_to_it(
    autojump_clock, agent, can_use_tool, run, nursery
):
    async def change_timeout():
        await trio.sleep(MINUTE)
        run.obey(SetLimits("r", request_timeout="never"), CALL)
        await trio.sleep(YEAR)
        assert agent.live.state.requests[0].expires_at == NEVER
        run.obey(SetLimits("r", request_timeout=2 * YEAR), CALL)
        assert agent.live.state.requests[0].expires_at == 2 * YEAR

    nursery.start_soon(change_timeout)
    result = await can_use_tool("Bash", {"command": "rm x"}, ToolPermissionContext())
    assert (type(result), trio.current_time()) == (PermissionResultDeny, 2 * YEAR)


async def test_an_answer_in_the_last_second_counts(autojump_clock, agent, can_use_tool, nursery):
    async def answer_late():
        await trio.sleep(15 * MINUTE - 1)
        agent.host.requests.answer(Answer("r", agent.live.state.requests[0].id, "allow"))

    nursery.start_soon(answer_late)
    assert await can_use_tool("Bash", {}, ToolPermissionContext()) == PermissionResultAllow()


async def test_a_message_is_held_for_five_minutes_from_its_last_edit(autojump_clock, agent, run, nursery):
    nursery.start_soon(run.prompts.expire_holds)
    prompt = run.obey(Send("r", "delete the tables"), CALL).prompt
    run.obey(Hold("r", prompt), CALL)
    await trio.sleep(4 * MINUTE)
    run.obey(Hold("r", prompt), CALL)
    assert agent.live.state.queue[0].held_until == 9 * MINUTE
    await agent.live.until(lambda: agent.live.state.next_prompt)
    assert trio.current_time() == 9 * MINUTE


async def test_the_hold_of_an_editor_that_died_runs_out_after_another_let_go(
    autojump_clock, agent, run, nursery
):
    nursery.start_soon(run.prompts.expire_holds)
    prompt = run.obey(Send("r", "delete the tables"), CALL).prompt
    run.obey(Hold("r", prompt, "desk"), CALL)
    await trio.sleep(4 * MINUTE)
    run.obey(Hold("r", prompt, "phone"), CALL)
    run.obey(Release("r", prompt, "phone"), CALL)
    assert agent.live.state.queue[0].held_until == 5 * MINUTE
    await agent.live.until(lambda: agent.live.state.next_prompt)
    assert trio.current_time() == 5 * MINUTE


async def test_a_timer_holds_off_collection_until_it_is_past(autojump_clock, agent, run, nursery):
    publish(run, nursery)
    wake_up = ResultDetails(scheduled_for=50 * MINUTE * 1000)
    agent.live.apply(
        timers.after_call(agent.live.state, "ScheduleWakeup", {"prompt": "Look again"}, wake_up, 0)
    )
    assert (await run.until_ended()).reason == "idle"
    assert trio.current_time() == pytest.approx(80 * MINUTE, abs=10)


@pytest.mark.parametrize(
    "reply", [{"mcpServers": None}, {"mcpServers": [3]}, {"canRewind": True, "filesChanged": 3}]
)
async def test_no_reply_of_the_cli_to_a_read_ends_the_run(autojump_clock, agent, run, nursery, reply):
    publisher, pipes = publish(run, nursery), mock.Mock()
    agent._cli = mock.Mock(control=mock.AsyncMock(return_value=reply))
    publisher.received(pipes, Call(1, b'{"type":"list_servers","run":"r"}'))
    publisher.received(pipes, Call(2, b'{"type":"preview_rewind","run":"r","prompt":"p"}'))
    await until_called(pipes.post, times=2)
    returned = {call.args[0].id: call.args[0] for call in pipes.post.call_args_list}
    assert returned[1].value == b"[]"
    assert (returned[2].problem and returned[2].problem.code) == (
        "internal" if "canRewind" in reply else None
    )


async def until_called(function, times):
    while function.call_count < times:
        await trio.lowlevel.checkpoint()


def publish(run, nursery):
    publisher = Publisher(run, mock.Mock(seq=0), Settings().idle_timeout, nursery)
    nursery.start_soon(publisher.collect_if_abandoned)
    return publisher


async def test_a_worker_that_nobody_adopts_collects_itself_after_thirty_minutes(
    autojump_clock, agent, run, nursery
):
    publisher, pipes = publish(run, nursery), mock.Mock()
    publisher.attached(pipes)
    await trio.sleep(600 * MINUTE)
    publisher.detached(pipes)
    ending = await run.until_ended()
    assert (ending.reason, trio.current_time()) == ("idle", 630 * MINUTE)


async def test_an_abandoned_worker_first_lets_its_turn_finish(autojump_clock, agent, run, nursery):
    publish(run, nursery)
    agent.live.apply(TurnStarted(None, 0))
    await trio.sleep(120 * MINUTE)
    agent.live.apply(TurnEnded("done"))
    ending = await run.until_ended()
    assert (ending.reason, trio.current_time()) == ("idle", 150 * MINUTE)


async def test_a_message_that_its_translation_trips_over_costs_that_message_alone(agent):
    agent.translator.conversation.add_row = mock.Mock(side_effect=KeyError("input"))
    agent._receive({"type": "assistant", "uuid": "a", "message": {"content": []}})
    assert (agent.state.alert, agent.live.end) == (Alert("unknown_message", "assistant"), None)


async def test_a_cli_is_marked_as_hung_ten_seconds_after_a_ping_and_until_it_answers(
    autojump_clock, agent, nursery
):
    async def answers_after_a_minute():
        await trio.sleep(MINUTE)
        return True

    watchdog, state = Watchdog(agent.live), agent.live.state
    nursery.start_soon(watchdog.report_silence)
    nursery.start_soon(watchdog.ping, mock.Mock(answers=answers_after_a_minute))
    await agent.live.until(lambda: state.run.trouble)
    assert (state.run.trouble, trio.current_time()) == ("cli_hung", 20)
    await agent.live.until(lambda: not state.run.trouble)
    assert (agent.live.end, trio.current_time()) == (None, 10 + MINUTE)


async def test_looks_at_the_files_slow_down_while_the_model_writes_and_no_longer(
    autojump_clock, agent, nursery
):
    pace, looks = Pace(agent.live, 0.25, 2), []

    async def look():
        while True:
            await pace.next_look()
            looks.append(trio.current_time())

    agent.live.apply([TurnStarted(None, 0), TurnProgressed("writing", "")])
    nursery.start_soon(look)
    await trio.sleep(5)
    agent.live.apply(TurnProgressed("tools", ""))
    await trio.sleep(1.1)
    assert looks == [0.25, 0.5, 0.75, 2.75, 4.75, 5.25, 5.5, 5.75, 6]
