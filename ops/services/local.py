import sys

from etabli.ops.services.launchd import Launchd
from etabli.ops.services.manager import Manager
from etabli.ops.services.systemd import Systemd
from etabli.supervisor.setup.home import Home


def local_manager(home: Home) -> Manager:
    return Launchd(home) if sys.platform == "darwin" else Systemd(home)
