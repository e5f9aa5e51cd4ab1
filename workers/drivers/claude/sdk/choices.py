"""Changes a running CLI's model and effort. The run keeps the confirmed values for its next start."""

import contextlib

import msgspec

from etabli.protocol.modes import EFFORTS, Effort
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.controls import Model
from etabli.protocol.thread import Command
from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.sdk.cli import Control
from etabli.workers.drivers.claude.sdk.messages import ModelsListed
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import RunUpdated
from etabli.workers.state.lookup import find


async def models(control: Control) -> list[Model]:
    try:
        listed = msgspec.convert(await control("list_models"), ModelsListed)
    except msgspec.ValidationError as error:
        raise Refusal("cli_refused", error) from error
    return [
        Model(
            each.value,
            each.resolved_model or each.value,
            each.display_name or each.value,
            each.description,
            tuple(effort for effort in EFFORTS if effort in each.supported_effort_levels),
        )
        for each in listed.models
    ]


async def set_model(control: Control, model: str) -> RunUpdated:
    confirmed = (await control("set_model", model=model)).get("model")
    return RunUpdated(model=str(confirmed or model), next_model=model, confirmed=bool(confirmed))


async def set_effort(control: Control, effort: Effort | None, before: Effort | None) -> RunUpdated:
    await control("apply_flag_settings", settings={"effortLevel": effort})
    # A model can have fewer levels, or none, and a variable can overrule the choice.
    confirmed = effort and await _effort_in_force(control)
    if effort and not confirmed:
        await control("apply_flag_settings", settings={"effortLevel": before})
        raise Refusal("cli_refused", "this model has no levels of effort")
    return RunUpdated(effort=confirmed)


async def follow_typed(control: Control, live: LiveState) -> None:
    """Keeps in the run what a person chose by typing `/effort` or `/model`.

    Once it exits, the CLI forgets that effort, and that model too if the model has not answered yet.
    """
    state = live.state
    while True:
        await live.until_a_turn_ends()
        match find(state.thread, state.last_turn.prompt if state.last_turn else None):
            case Command(text=text) if text.startswith("/effort "):
                with contextlib.suppress(Refusal):
                    live.apply(RunUpdated(effort=None if "auto" in text else await _effort_in_force(control)))
            case Command(text=text) if text.startswith("/model "):
                with contextlib.suppress(Refusal):
                    if model := (await control("get_context_usage", detail="summary")).get("model"):
                        live.apply(RunUpdated(next_model=str(model)))


async def _effort_in_force(control: Control) -> Effort | None:
    applied = member(await control("get_settings"), "applied", "effort")
    return next((each for each in EFFORTS if each == applied), None)
