"""An agent loads a project's own files without asking, so we ask the person before it starts."""

from pathlib import Path

from etabli.protocol.consent import Power, is_covered
from etabli.protocol.private.agreements import agreed_in
from etabli.protocol.private.disk import state_folder
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.acp.profiles.profile import Profile
from etabli.workers.git.repository import project_of


def powers_to_agree(profile: Profile, folder: Path) -> list[Power]:
    """A power's id covers its file's content, so what was agreed in a checkout holds in its worktrees."""
    state = state_folder()
    agreed = agreed_in(state, folder) | agreed_in(state, Path(project_of(str(folder))))
    return [power for power in profile.powers(folder) if power.id not in agreed]


def check_consent(profile: Profile, launch: Launch, folder: Path) -> None:
    """This check is made at opening, and again as the agent starts, which can be hours later."""
    if not is_covered(powers := powers_to_agree(profile, folder), launch.consent):
        raise Refusal.untrusted(folder, powers)
