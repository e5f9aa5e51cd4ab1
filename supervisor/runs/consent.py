"""Consent covers what the folder held when it was given, and nothing that the folder gains later."""

from collections.abc import Sequence
from pathlib import Path

import trio

from etabli.protocol.commands import DescribeFolder, Move, Opening, Rewind, Wake
from etabli.protocol.consent import is_covered
from etabli.protocol.private.agreements import remember_agreement
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run
from etabli.supervisor.processes.helper import Helper


async def check_consent(
    history: Helper, folder: str, *, trust: bool, agreed: Sequence[str] | None, earlier: Sequence[str] = ()
) -> tuple[str, ...]:
    """The ids of the powers that a new run may have. `trust` with no list agrees to all that there is now."""
    powers = (await history.call(DescribeFolder(folder), folder)).powers
    present = tuple(power.id for power in powers)
    given = (present if agreed is None else agreed) if trust else ()
    if not is_covered(powers, (*earlier, *given)):
        raise Refusal.untrusted(folder, powers)
    return present


async def remember_consent(state: Path, folder: Path, command: Opening[Run] | Move | Rewind | Wake) -> None:
    """`trust` with no list of powers is not remembered, since the person has not seen them."""
    if command.trust and command.agreed:
        await trio.to_thread.run_sync(remember_agreement, state, folder, command.agreed)
