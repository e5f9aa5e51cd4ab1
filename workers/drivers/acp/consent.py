"""An agent loads a project's own files with no question, so the person is asked before it starts."""

from pathlib import Path

from etabli.protocol.consent import Power, is_covered
from etabli.protocol.private.agreements import agreed_in
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.acp.profiles.profile import Profile


def powers_to_agree(profile: Profile, folder: Path) -> list[Power]:
    agreed = agreed_in(state_folder(), folder)
    return [power for power in profile.powers(folder) if power.id not in agreed]


def check_consent(profile: Profile, launch: Launch, folder: Path) -> None:
    """This check is made at opening, and again as the agent starts, which can be hours later."""
    if not is_covered(powers := powers_to_agree(profile, folder), launch.consent):
        raise Refusal.untrusted(folder, powers)
