"""Settles an agent's request for permission: by the run's mode, by an earlier answer, or by a person."""

from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from etabli.protocol.modes import Mode
from etabli.protocol.requests import Grant, OptionKind, Request, RequestOption
from etabli.protocol.text import well_formed
from etabli.workers.drivers.acp.calls import shaped, target_key
from etabli.workers.drivers.acp.edits import is_acceptable
from etabli.workers.drivers.acp.patches import with_what_it_replaces
from etabli.workers.drivers.acp.profiles.profile import Lasting, Profile, Shape
from etabli.workers.run.answers import chosen_option
from etabli.workers.run.driver import Host
from etabli.workers.run.written_file import WRITERS
from etabli.workers.state.events import RunUpdated
from etabli.workers.text.json_fields import Json, string_in, without


class Decided(NamedTuple):
    # The id of one of the agent's options. With None, the request is cancelled.
    option: str | None
    denied: bool


async def decide(
    host: Host, profile: Profile, call: Json, options: list[Json], always_allowed: list[Shape]
) -> Decided:
    """Cancelling this withdraws the card.

    `call` is the tool call, with the request's own fields merged in last. `always_allowed` holds the calls
    that a person has allowed for good, where the agent cannot remember it.
    """
    run = host.live.state.run
    shape = shaped(call, profile, run.cwd)
    offered = profile.offered(_usable(options))
    once = next((option for option in offered if option.kind == "allow_once"), None)

    def is_plain_edit() -> bool:
        return is_acceptable(shape, call, Path(run.cwd), run.extra_folders)

    is_covered = _without_description(shape) in always_allowed or (
        run.mode == "acceptEdits" and is_plain_edit()
    )
    # A request that comes after its turn was interrupted is never allowed by itself: it gets a card.
    if once and is_covered and host.live.state.turn:
        return Decided(once.id, denied=False)

    lasting: dict[str, Lasting] = {}
    for option in offered:
        if option.kind == "allow_always" and (meaning := profile.lasting(option, call)):
            would_change_mode = run.mode == "default" and is_plain_edit()
            if {"agent": True, "driver": once, "mode": once and would_change_mode}[meaning.kept_by]:
                lasting[option.id] = meaning
    is_plan = shape.tool == "ExitPlanMode"
    request = Request(
        id="",
        kind="plan" if is_plan else "permission",
        tool=shape.tool,
        input=shape.input,
        target=target_key(shape.input, shape.tool),
        call=string_in(call, "toolCallId") or None,
        reason=well_formed(profile.reason(call)) or None,
        # A plan's card has choices of its own, and the agent's could name a mode that no run has.
        always=() if is_plan else _first_grant(lasting),
        options=_shown(offered, {} if is_plan else lasting),
        modes=tuple(mode for mode in run.modes if mode != "plan") if is_plan else (),
        asked_at=0,
        expires_at=0,
    )
    if shape.tool == "Patch":
        request = with_what_it_replaces(request, run.cwd)
    settled = await host.requests.ask(request, WRITERS.get(shape.tool))
    host.requests.decisions.record(settled)
    chosen = chosen_option(settled.request, settled.answer)
    if not (chosen and settled.answer) or chosen.decision == "deny":
        return Decided(chosen.id if chosen else None, denied=True)
    if is_plan:
        _go_on_in(settled.answer.mode or "default", host)
    kept_by = lasting[chosen.id].kept_by if chosen.id in lasting else "agent"
    if kept_by == "agent" or not once:
        return Decided(chosen.id, denied=False)
    if kept_by == "driver":
        always_allowed.append(_without_description(shape))
    elif host.live.state.run.mode == "default":
        _go_on_in("acceptEdits", host)
    return Decided(once.id, denied=False)


def _without_description(shape: Shape) -> Shape:
    return Shape(shape.tool, without(shape.input, "description"))


def _go_on_in(mode: Mode, host: Host) -> None:
    """Changes only the run's mode.

    The agent need not be told: it asks in both Ask and Edits, and it leaves Plan by itself once its plan is
    approved.
    """
    host.live.apply(RunUpdated(mode=mode))


def _usable(options: list[Json]) -> list[RequestOption]:
    """Leaves out an option whose kind is unknown or whose id is shared, since it could mean anything."""
    ids = [string_in(option, "optionId") for option in options]
    return [
        RequestOption(id, well_formed(string_in(option, "name") or id), option["kind"])
        for id, option in zip(ids, options, strict=True)
        if id and ids.count(id) == 1 and id == well_formed(id) and option.get("kind") in get_args(OptionKind)
    ]


def _first_grant(lasting: dict[str, Lasting]) -> tuple[Grant, ...]:
    """What `always` grants if it names no option."""
    return tuple(replace(each.grant, value=well_formed(each.grant.value)) for each in lasting.values())[:1]


def _shown(offered: list[RequestOption], lasting: dict[str, Lasting]) -> tuple[RequestOption, ...]:
    return tuple(
        replace(option, label=well_formed(lasting[option.id].label)) if option.id in lasting else option
        for option in offered
        if option.kind != "allow_always" or option.id in lasting
    )
