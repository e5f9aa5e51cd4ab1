"""Codex, behind the adapter `codex-acp`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from etabli.protocol.state import Caveat, Mode
from etabli.workers.drivers.acp.profiles.profile import Profile, Setting, Start


class Codex(Profile):
    modes = ("default", "acceptEdits", "plan")

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        return ()

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        return Start(command, {**env, "INITIAL_AGENT_MODE": "read-only"})

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        collaboration = "plan" if mode == "plan" else "default"
        return Setting("mode", "read-only"), Setting("collaboration_mode", collaboration)
