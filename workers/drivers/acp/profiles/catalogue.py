"""Finds an agent's profile."""

from etabli.workers.drivers.acp.profiles.codex import Codex
from etabli.workers.drivers.acp.profiles.gemini import Gemini
from etabli.workers.drivers.acp.profiles.opencode import OpenCode
from etabli.workers.drivers.acp.profiles.profile import Profile

_PROFILES: dict[str | None, type[Profile]] = {"codex": Codex, "gemini": Gemini, "opencode": OpenCode}


def profile_for(name: str | None) -> Profile:
    return _PROFILES.get(name, Profile)()
