"""service install, uninstall and status."""

from argparse import Namespace

from etabli.ops.errors import CommandError
from etabli.ops.services.local import local_manager
from etabli.ops.services.manager import Manager, ManagerError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import load_settings


def service(options: Namespace) -> None:
    actions = {"install": _install, "uninstall": _uninstall, "status": _status}
    actions[options.action](local_manager(Home.find()))


def _install(manager: Manager) -> None:
    # A bad config.toml is reported now, and not later in the service's log.
    load_settings(manager.home.config_file, {})
    manager.write()
    print(f"Wrote {manager.file}")
    print(f"Variables such as ANTHROPIC_API_KEY go in {manager.environment_file}")
    running = manager.home.is_served()
    try:
        manager.enable(start=not running)
    except ManagerError as error:
        raise CommandError(f"The service is written but not started: {error}.") from error
    if running:
        print("Établi is already running, and was left alone. This definition applies from its next start.")
    else:
        print("The service is running. `etabli url` prints its sign-in address.")
    if advice := manager.advice():
        print(advice)


def _uninstall(manager: Manager) -> None:
    if not manager.file.exists():
        print("The service is not installed.")
        return
    try:
        manager.disable()
    except ManagerError as error:
        print(f"{manager.name} was not told: {error}.")
    print(f"Removed {manager.file}. Your settings and {manager.environment_file} are kept.")


def _status(manager: Manager) -> None:
    if not manager.file.exists():
        raise CommandError("The service is not installed; `etabli service install` does that.")
    try:
        active = manager.is_active()
    except ManagerError as error:
        raise CommandError(f"The service is installed in {manager.file}, but {error}.") from error
    if not active:
        raise CommandError(f"The service is installed but not running; its log says why: {manager.logs}")
    address = manager.home.address()
    print(f"Running under {manager.name}" + (f" at {address.url} (pid {address.pid})" if address else ""))
    print(f"Definition: {manager.file}\nLog: {manager.logs}")
