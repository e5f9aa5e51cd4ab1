"""Finds an agent's profile."""

from collections.abc import Sequence

from etabli.workers.drivers.acp.profiles.codex import Codex
from etabli.workers.drivers.acp.profiles.opencode import OpenCode
from etabli.workers.drivers.acp.profiles.profile import Profile

_PROFILES: dict[str, type[Profile]] = {"codex": Codex, "opencode": OpenCode}


def profile_for(agent: str, command: Sequence[str]) -> Profile:
    return _PROFILES.get(agent, Profile)()
