"""Commands that an agent leaves running, as Codex does."""

import sys

import psutil
import pytest

from etabli.protocol import commands
from etabli.workers.drivers.acp import driver
from etabli.workers.drivers.acp.profiles.profile import Profile
from tests.support.fake_agent import call, do, update

SERVER = "import socket, time; server = socket.create_server(('127.0.0.1', 0)); time.sleep(600)"


class Leaving(Profile):
    call_variable = "CALL"


@pytest.fixture(autouse=True)
def leaving(monkeypatch):
    monkeypatch.setattr(driver, "_profile", lambda _: Leaving())


def begin(id, *program):
    started = [{"start": program, "env": {"CALL": id}}] if program else []
    return [*started, update("tool_call", **call(id, id, status="in_progress"))]


def wrote(id, text, **fields):
    return update(
        "tool_call_update", toolCallId=id, _meta={"terminal_output_delta": {"data": text}}, **fields
    )


def children(run):
    return [
        each
        for each in psutil.Process(run.state.run.cli_pid).children()
        if each.status() != psutil.STATUS_ZOMBIE
    ]


async def test_one_that_outlives_its_turn_is_listed_until_the_agent_tells_its_end(fake):
    async with fake() as run:
        await run.turn(do(*begin("serve"), wrote("serve", "up\n")))
        (command,) = run.state.background
        assert (command.command, command.status, command.output_bytes) == ("serve", "running", 3)
        await run.turn(do(wrote("serve", "down\n", status="completed")))
        assert (run.state.background[0].status, run.state.thread[1].result) == ("exited", "up\ndown\n")
        assert (await run.call(commands.ReadOutput, command.id)).text == "up\ndown\n"


async def test_an_interrupt_ends_those_of_its_turn_and_a_stop_ends_one(fake, mock_clock):
    async with fake() as run:
        await run.turn(do(*begin("serve", sys.executable, "-IS", "-c", SERVER), *begin("vanished")))
        (server,) = children(run)
        try:
            mock_clock.rate = 20
            await run.until(lambda: run.state.background[0].ports and run.state.run.commands == 1)
            mock_clock.rate = 0
            prompt = await run.send(
                do(*begin("deaf", "sh", "-c", "trap '' TERM; exec sleep 600"), {"cancels": 1})
            )
            await run.until(lambda: run.state.tools_in_flight)
            await run.call(commands.Interrupt)
            await run.finish(prompt)
            mock_clock.rate = 20
            await run.until(lambda: children(run) == [server])
            assert run.shown("stopped")[0] == ("interrupted",)

            await run.call(commands.StopCommand, run.state.background[0].id)
            await run.until(lambda: not children(run))
            assert [each.status for each in run.state.background] == ["stopped", "exited"]
        finally:
            mock_clock.rate = 0
            for each in children(run):
                each.kill()
