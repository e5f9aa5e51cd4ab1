"""Consent covers what the folder held when it was given, and nothing that the folder gains later."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import trio
from msgspec.structs import replace

from etabli.protocol.commands import DescribeFolder, ListWorktreePowers, Move, Opening, Rewind, Wake
from etabli.protocol.consent import is_covered
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.private.agreements import remember_agreement
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.supervisor.runs.surroundings import Surroundings

_AboutAgent = TypeVar("_AboutAgent", DescribeFolder, ListWorktreePowers)


def for_helper(around: Surroundings, command: _AboutAgent) -> _AboutAgent:
    """Names the agent by its profile, since the helper knows nothing of the names in config.toml."""
    if command.agent in (None, DEFAULT_AGENT):
        return replace(command, agent=None)
    return replace(command, agent=around.agents().named(command.agent).profile or command.agent)


async def check_consent(
    around: Surroundings,
    agent: str | None,
    folder: str,
    *,
    trust: bool,
    agreed: Sequence[str] | None,
    earlier: Sequence[str] = (),
) -> tuple[str, ...]:
    """The ids of the powers that a new run may have. `trust` with no list agrees to all that there is now."""
    powers = (
        await around.history.call(for_helper(around, DescribeFolder(folder, agent=agent)), folder)
    ).powers
    present = tuple(power.id for power in powers)
    given = (present if agreed is None else agreed) if trust else ()
    if not is_covered(powers, (*earlier, *given)):
        raise Refusal.untrusted(folder, powers)
    return present


async def remember_consent(state: Path, folder: Path, command: Opening[Run] | Move | Rewind | Wake) -> None:
    """`trust` with no list of powers is not remembered, since the person has not seen them."""
    if command.trust and command.agreed:
        await trio.to_thread.run_sync(remember_agreement, state, folder, command.agreed)
