"""OpenCode."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from etabli.protocol.state import Caveat, Mode
from etabli.workers.drivers.acp.profiles.profile import Profile, Setting, Start


class OpenCode(Profile):
    modes = ("default", "acceptEdits", "plan")

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        return ()

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        return Start(command, {**env, "OPENCODE_PERMISSION": json.dumps({"edit": "ask", "bash": "ask"})})

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        return (Setting("mode", "plan" if mode == "plan" else "build"),)
