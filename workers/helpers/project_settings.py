"""What a project's own files decide for an agent, whichever agent it is."""

from pathlib import Path
from typing import Protocol

from etabli.protocol.consent import Power
from etabli.protocol.replies.listings import Presets
from etabli.workers.drivers.acp import consent
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from etabli.workers.drivers.claude import project as claude_project


class ProjectSettings(Protocol):
    def powers_of(self, folder: Path) -> list[Power]:
        """All that needs consent in the folder."""

    def powers_to_agree(self, folder: Path) -> list[Power]:
        """Those of them for which no consent is remembered."""

    def presets(self, folder: Path) -> Presets:
        """The mode and the model that a new run would have there."""


class _AcpSettings:
    def __init__(self, profile: str) -> None:
        self._profile = profile_for(profile)

    def powers_of(self, folder: Path) -> list[Power]:
        return self._profile.powers(folder)

    def powers_to_agree(self, folder: Path) -> list[Power]:
        return consent.powers_to_agree(self._profile, folder)

    def presets(self, folder: Path) -> Presets:
        """Such an agent tells its mode and its model only once it has started."""
        return Presets()


def settings_for(agent: str | None) -> ProjectSettings:
    """`agent` names an ACP agent's profile, and is None for Claude Code."""
    return _AcpSettings(agent) if agent else claude_project
