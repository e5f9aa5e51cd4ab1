"""A script that moves the running service onto the installation that runs it. The runs go on."""

import signal
import subprocess
import sys

import psutil
import trio

from etabli.ops.client.connection import connect
from etabli.ops.client.reloading import reload_service
from etabli.ops.errors import CommandError
from etabli.ops.services.local import local_manager
from etabli.ops.services.manager import etabli_command
from etabli.protocol.refusals import Refusal
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import INHERITED_VARIABLE, Home
from etabli.supervisor.setup.settings import load_settings

_PATIENCE_SECONDS = 30


async def take_over(home: Home) -> None:
    address = home.address()
    if not (home.is_served() and address):
        return
    service = psutil.Process(address.pid)
    program, *arguments = service.cmdline()
    if program == sys.executable:
        await reload_service(home)
        async with connect(home):
            pass  # The new supervisor answers, so the upgrade has worked.
    elif (manager := local_manager(home)).file.exists():
        # If we stopped the service, its manager would start the old installation again.
        raise CommandError(
            f"{manager.name} starts another installation there, with {program}; "
            "upgrade that one, then run `etabli reload` there"
        )
    else:
        await _replace(home, service, arguments, address.port)


async def _replace(home: Home, service: psutil.Process, arguments: list[str], port: int) -> None:
    """The new service gets the old one's flags and variables, among which may be the agent's credentials."""
    load_settings(home.config_file, {})  # Refuse a bad config.toml now, while the old service still runs.
    first_flag = next((at for at, each in enumerate(arguments) if each.startswith("--")), len(arguments))
    command = etabli_command("serve", *arguments[first_flag:], "--no-browser", "--port", str(port))
    # After a reload, the old process's environment names descriptors that the new one will not have.
    variables = {name: value for name, value in service.environ().items() if name != INHERITED_VARIABLE}
    folder = service.cwd()
    # A hang-up leaves the runs for the next service to adopt.
    service.send_signal(signal.SIGHUP)
    with trio.move_on_after(_PATIENCE_SECONDS):
        while home.is_served() and (address := home.address()) and address.pid == service.pid:
            await trio.sleep(0.02)
        with home.log_file.open("ab") as log:
            successor = await trio.lowlevel.open_process(
                command,
                env=variables,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while successor.poll() is None and not ((address := home.address()) and address.pid == successor.pid):
            await trio.sleep(0.05)
    if not (home.is_served() and (address := home.address()) and address.pid != service.pid):
        raise CommandError("the new service did not start, though the runs go on")


if __name__ == "__main__":
    try:
        trio.run(take_over, Home.find())
    except (CommandError, Refusal, SetupError, psutil.Error) as error:
        sys.exit(str(error))
