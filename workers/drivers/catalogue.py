"""Where each driver's code lies. protocol/drivers.py declares what each can do."""

import pkgutil

from etabli.workers.run.driver import Driver

# By name, so that a worker loads no driver but its own: the terminal's emulator would weigh on every run.
_CLASSES = {
    "claude-sdk": "etabli.workers.drivers.claude.sdk.driver:SdkDriver",
    "claude-terminal": "etabli.workers.drivers.claude.terminal.driver:TerminalDriver",
    "acp": "etabli.workers.drivers.acp.driver:AcpDriver",
}


def driver_class(name: str) -> type[Driver]:
    found: type[Driver] = pkgutil.resolve_name(_CLASSES[name])
    return found
