"""A run's mode, model and effort are what the agent has confirmed."""

import pytest
import trio

from etabli.protocol import commands
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.acp import driver
from etabli.workers.drivers.acp.profiles.profile import Profile, Setting
from tests.support.fake_agent import do, say


class Planning(Profile):
    modes = ("default", "acceptEdits", "plan")
    barred_commands = frozenset(("yolo",))

    def settings(self, mode):
        return (Setting("mode", "plan" if mode == "plan" else "build"),)


@pytest.fixture
def planning(monkeypatch):
    monkeypatch.setattr(driver, "_profile", lambda _: Planning())


def chosen(run):
    return [(each["configId"], each["value"]) for each in run.params("session/set_config_option")]


async def test_choices_made_before_the_start_are_set_before_the_first_prompt(fake, planning):
    async with fake() as run:
        await run.call(commands.SetMode, "plan")
        await run.call(commands.SetModel, "large")
        await run.call(commands.SetEffort, "high")
        assert run.state.run.cli_pid is None
        await run.turn("hello")
        assert chosen(run) == [("model", "large"), ("effort", "high"), ("mode", "plan")]
        assert run.heard[-1]["method"] == "session/prompt"
        await run.call(commands.SetEffort, None)
        assert (chosen(run)[-1], run.state.run.effort) == (("effort", "low"), None)


async def test_a_choice_that_the_agent_lacks_is_refused_with_those_that_it_has(fake):
    async with fake(choices={"effort": "max"}) as run:
        models = await run.call(commands.ListModels)
        assert [(each.value, each.efforts) for each in models] == [
            ("small", ("low", "high")),
            ("large", ("low", "high")),
        ]
        assert (run.state.run.effort, run.state.alert.subject) == (
            None,
            "this model's levels of effort are low, high",
        )
        with pytest.raises(Refusal, match="no model huge, but has small, large"):
            await run.call(commands.SetModel, "huge")
        with pytest.raises(Refusal, match="levels of effort are low, high"):
            await run.call(commands.SetEffort, "max")
        with pytest.raises(Refusal, match="its modes are default, acceptEdits"):
            await run.call(commands.SetMode, "plan")
        assert (run.state.run.model, run.state.run.session) == ("small", None)


async def test_an_agent_without_config_options_is_set_by_the_older_methods(fake, planning):
    models = {"currentModelId": "a", "availableModels": [{"modelId": each, "name": each} for each in "ab"]}
    opened = {"configOptions": [], "modes": {"currentModeId": "anything"}, "models": models}
    async with fake(answers={"session/new": opened}) as run:
        await run.turn("hello")
        await run.call(commands.SetModel, "b")
        assert [each["modeId"] for each in run.params("session/set_mode")] == ["build"]
        assert (run.params("session/set_model")[0]["modelId"], run.state.run.model) == ("b", "b")
        assert {"models", "effort"} & set(run.state.run.capabilities) == {"models"}


async def test_the_agent_s_own_switch_is_followed_unless_the_run_has_no_such_mode(fake, planning):
    async with fake() as run:
        await run.turn(do({"switch": {"mode": "plan", "model": "large"}}, say("Planning")))
        await run.until(lambda: (run.state.run.mode, run.state.run.model) == ("plan", "large"))
        await run.turn(do({"switch": {"mode": "anything"}}, say("Free")))
        await run.until(lambda: run.state.alert)
        assert run.state.alert.code == "mode_undone"
        await run.turn("next")
        assert [each["method"] for each in run.heard[-2:]] == ["session/set_config_option", "session/prompt"]
        assert (chosen(run), run.state.run.mode) == ([("mode", "plan")], "plan")
        assert await run.turn(" /yolo") == "error"
        assert len(run.params("session/prompt")) == 3


async def test_an_agent_that_will_not_keep_to_the_mode_gets_no_prompt(fake, planning):
    refusing = {"session/set_config_option": {"error": {"code": 1, "message": "No"}}}
    async with fake(answers=refusing) as run:
        await run.send(do({"switch": {"mode": "anything"}}))
        await run.send("next")
        assert (await run.ended()).cause == "Fake left the run's mode and would not go back, so it was ended"
        assert len(run.params("session/prompt")) == 1
    async with fake(answers={"session/set_config_option": {"configOptions": []}}) as run:
        await run.call(commands.SetMode, "plan")
        await run.send("hello")
        assert (await run.ended()).cause == "Fake refused to start: it has not set mode to plan"


async def test_a_change_that_gets_no_answer_is_refused_in_time(fake, mock_clock):
    async def change():
        with pytest.raises(Refusal, match="did not answer within 20 seconds"):
            await run.call(commands.SetModel, "large")

    async with fake(answers={"session/set_config_option": None}) as run:
        await run.turn("hello")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(change)
            await run.until(lambda: chosen(run))
            mock_clock.jump(20)
        assert await run.turn("next") == "done"
