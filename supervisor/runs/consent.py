"""Consent covers what the folder held when it was given, and nothing that the folder gains later."""

from collections.abc import Sequence

from etabli.protocol.commands import DescribeFolder
from etabli.protocol.consent import is_covered
from etabli.protocol.refusals import Refusal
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
