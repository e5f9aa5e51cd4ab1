"""What needs consent in a folder. `agent` names an agent's profile, and is None for Claude Code."""

from pathlib import Path

from etabli.protocol.consent import Power
from etabli.workers.drivers.acp import consent
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from etabli.workers.drivers.claude import project


def powers_of(folder: Path, agent: str | None) -> list[Power]:
    return profile_for(agent).powers(folder) if agent else project.powers_of(folder)


def powers_to_agree(folder: Path, agent: str | None) -> list[Power]:
    return consent.powers_to_agree(profile_for(agent), folder) if agent else project.powers_to_agree(folder)
