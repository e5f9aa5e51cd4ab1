"""The command that starts the CLI's own interface."""

import json
from pathlib import Path
from typing import Any

from etabli.protocol.private.run_folder import Launch, RunFolder
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.files import find_cli
from etabli.workers.drivers.claude.live.environment import added_variables
from etabli.workers.drivers.claude.settings.reach import permissions_of
from etabli.workers.drivers.pty.process import TERMINAL_VARIABLES, inherited_variables


def write_run_file(file: Path, content: bytes) -> Path:
    file.parent.mkdir(mode=0o700, exist_ok=True)
    file.touch(0o600)
    file.write_bytes(content)
    return file


def cli_command(run: Run, launch: Launch, hooks: dict[str, Any], folder: RunFolder) -> list[str]:
    permissions = permissions_of(run, folder) | {"disableBypassPermissionsMode": "disable"}
    settings = {"hooks": hooks, "permissions": permissions}
    options = {
        # As a file: any user can read a command line, and the hook has a secret.
        "settings": write_run_file(folder.driver_files / "settings.json", json.dumps(settings).encode()),
        # Always named: left out, the settings could bring in a mode that lets tools run unseen.
        "permission-mode": run.mode,
        "model": run.next_model,
        "effort": run.effort,
        "resume": launch.resume,
        "session-id": launch.new_session,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    return [find_cli(launch.cli_path) or "claude", *flags, *(["--fork-session"] if launch.fork else [])]


def cli_environment(run: Run, launch: Launch) -> dict[str, str]:
    variables = inherited_variables() | added_variables(run, launch.variables)
    if any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in variables):
        # The hook's calls must stay on this machine.
        exempt = variables.get("no_proxy") or variables.get("NO_PROXY")
        if exempt != "*":
            variables["no_proxy"] = variables["NO_PROXY"] = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"
    # The agent view, which one arrow key opens, would hand the session to a daemon and out of this run.
    variables["CLAUDE_CODE_DISABLE_AGENT_VIEW"] = "1"
    # Marks where each frame begins and ends, so that a half-drawn screen is never read.
    variables["CLAUDE_CODE_FORCE_SYNC_OUTPUT"] = "1"
    return variables | TERMINAL_VARIABLES
