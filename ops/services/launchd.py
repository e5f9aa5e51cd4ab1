"""Établi as a launchd agent, on macOS."""

import contextlib
import os
import plistlib
from pathlib import Path

from etabli.ops.services import environment_file
from etabli.ops.services.manager import Manager, ManagerError, ask, carried_variables, etabli_command
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.setup.home import Home

_LABEL = "local.etabli"


class Launchd(Manager):
    name = "launchd"

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"
        self.logs = str(home.log_file)
        self._domain = f"gui/{os.getuid()}"

    def definition(self) -> bytes:
        serve = etabli_command("serve", "--no-browser")
        # launchd has no environment file of its own.
        with_variables = (*python_command(environment_file.__name__), str(self.environment_file))
        agent = {
            "Label": _LABEL,
            "ProgramArguments": [*with_variables, *serve],
            "EnvironmentVariables": carried_variables(),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 1,
            "ExitTimeOut": 15,
            # Workers outlive a supervisor that crashes.
            "AbandonProcessGroup": True,
            # By default launchd would throttle the agent's builds, and give them only 256 descriptors.
            "ProcessType": "Interactive",
            "SoftResourceLimits": {"NumberOfFiles": 4096},
            "StandardOutPath": self.logs,
            "StandardErrorPath": self.logs,
        }
        return plistlib.dumps(agent)

    def enable(self, *, start: bool) -> None:
        """The file in LaunchAgents already starts it at each login, so this only starts it now."""
        if start:
            with contextlib.suppress(ManagerError):
                ask("launchctl", "bootout", f"{self._domain}/{_LABEL}")
            ask("launchctl", "bootstrap", self._domain, str(self.file))

    def start(self) -> None:
        ask("launchctl", "kickstart", f"{self._domain}/{_LABEL}")

    def disable(self) -> None:
        self.file.unlink()
        ask("launchctl", "bootout", f"{self._domain}/{_LABEL}")

    def is_active(self) -> bool:
        try:
            return "state = running" in ask("launchctl", "print", f"{self._domain}/{_LABEL}")
        except ManagerError:
            return False  # It is not loaded.
