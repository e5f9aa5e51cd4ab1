"""Établi as a user's systemd service, on Linux."""

import contextlib
import os
from pathlib import Path

from etabli.ops.services.manager import Manager, ManagerError, ask, carried_variables, etabli_command
from etabli.supervisor.setup.home import Home

_UNIT = "etabli.service"

_TEMPLATE = """\
# Written by `etabli service install`, which overwrites it. Put changes in `systemctl --user edit etabli`.
[Unit]
Description=Établi, the owner of your coding agents' sessions

[Service]
Type=notify
ExecStart={start}
ExecReload={reload}
{environment}
EnvironmentFile=-{environment_file}
SyslogIdentifier=etabli
WatchdogSec=30
Restart=on-failure
RestartSec=200ms
TimeoutStopSec=15
# Workers outlive a supervisor that crashes, and the next one adopts them. On a stop, it ends them itself.
KillMode=process
# A tool that runs out of memory must not take every other run with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
"""


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%")
    return f'"{escaped}"'


def _command_line(*arguments: str) -> str:
    return " ".join(map(_quoted, etabli_command(*arguments)))


class Systemd(Manager):
    name = "systemd"
    logs = "journalctl --user --unit etabli"

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.file = Path(
            os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user", _UNIT
        )

    def definition(self) -> bytes:
        assignments = (
            f"Environment={_quoted(f'{name}={value}')}" for name, value in carried_variables().items()
        )
        unit = _TEMPLATE.format(
            start=_command_line("serve", "--no-browser"),
            reload=_command_line("reload"),
            environment="\n".join(assignments),
            environment_file=str(self.environment_file).replace("%", "%%"),
        )
        return os.fsencode(unit)

    def enable(self, *, start: bool) -> None:
        ask("systemctl", "--user", "daemon-reload")
        ask("systemctl", "--user", "enable", *(["--now"] if start else []), _UNIT)

    def start(self) -> None:
        ask("systemctl", "--user", "start", _UNIT)

    def disable(self) -> None:
        try:
            ask("systemctl", "--user", "disable", "--now", _UNIT)
        finally:
            self.file.unlink()
        ask("systemctl", "--user", "daemon-reload")

    def is_active(self) -> bool:
        state = ask("systemctl", "--user", "show", "--property=ActiveState", "--value", _UNIT)
        return state.strip() in ("active", "reloading")

    def advice(self) -> str | None:
        with contextlib.suppress(ManagerError):
            lingers = ask("loginctl", "show-user", str(os.getuid()), "--property=Linger", "--value")
            if lingers.strip() == "yes":
                return None
        return "To keep it running after you log out: loginctl enable-linger"
