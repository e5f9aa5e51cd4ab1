"""serve: runs the supervisor as this very process, and replaces it in place on a reload."""

import functools
import os
import signal
import socket
import subprocess
import sys
from argparse import Namespace
from typing import Any, NoReturn

import structlog
import trio
from msgspec.structs import replace

from etabli.ops.doctor.for_page import Diagnosis
from etabli.ops.doctor.stored_files import faults_of_stored_files
from etabli.ops.version import VERSION
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import last_line
from etabli.supervisor.gateway.listener import listen
from etabli.supervisor.gateway.tls import load_certificate
from etabli.supervisor.logs import configure_logs
from etabli.supervisor.processes.environment import Environment, python_command
from etabli.supervisor.service import Service
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import INHERITED_VARIABLE, Home
from etabli.supervisor.setup.settings import Settings, load_settings

log = structlog.get_logger()

_TRIAL = "import etabli.ops.commands.serve, etabli.supervisor.gateway.assets as page; page.Assets()"
_TRIAL_SECONDS = 30


def flags_of(options: Namespace) -> dict[str, Any]:
    return {key: value for key, value in vars(options).items() if key in Settings.__struct_fields__}


def claim(home: Home, settings: Settings) -> tuple[int, socket.socket]:
    lock = home.lock()
    last = home.published_address()
    home.withdraw()
    return lock, listen(settings.host, settings.port, last.port if last else None)


def announce(home: Home, settings: Settings, name: str, address: Address) -> None:
    # Print the secret only on a terminal, since any other output may be a log.
    if sys.stdout.isatty():
        print(f"{name} is at {address.sign_in_url(home.secret())}", flush=True)
    else:
        print(f"{name} is at {address.url} (`etabli url` prints the sign-in address)", flush=True)
    if not settings.no_browser:
        from etabli.ops.services.browser import open_page

        open_page(home, address)


def serve(options: Namespace) -> int:
    configure_logs()
    home = Home.find()
    flags = flags_of(options)
    settings = load_settings(home.config_file, flags)
    inherited = os.environ.pop(INHERITED_VARIABLE, None)
    if inherited:
        lock, listener, settings = _take_over(inherited, home, settings)
    else:
        lock, listener = claim(home, settings)
    environment = Environment(os.environ, home.state)
    diagnosis = Diagnosis(home.config_file, flags, settings, environment.variables)
    service = Service(
        home=home,
        settings=settings,
        listener=listener.dup(),
        version=VERSION,
        on_ready=(lambda _: None) if inherited else functools.partial(announce, home, settings, "Établi"),
        check_reload=functools.partial(_check_reload, home, flags),
        environment=environment,
        diagnose=diagnosis.findings,
        reread=diagnosis.latest.reread,
        config_fault=lambda: diagnosis.latest.fault,
        flags=flags,
        is_reload=bool(inherited),
    )
    how = trio.run(service.run)
    if how == "reload":
        _replace_process(lock, listener)
    # A hang-up leaves the runs alive. Exit as a failure, so that a service manager starts a new supervisor to
    # adopt them.
    return 128 + signal.SIGHUP if how == "hang_up" else 0


def _take_over(inherited: str, home: Home, settings: Settings) -> tuple[int, socket.socket, Settings]:
    lock, listening = map(int, inherited.split(","))
    for descriptor in (lock, listening):
        os.set_inheritable(descriptor, False)
    last = home.address()
    if last and (settings.host != last.host or settings.port not in (0, last.port)):
        log.warning("a new host or port takes a restart, not a reload", url=last.url)
        settings = replace(settings, host=last.host)
    return lock, socket.socket(fileno=listening), settings


async def _check_reload(home: Home, flags: dict[str, Any]) -> None:
    try:
        load_certificate(load_settings(home.config_file, flags))
        if fault := next(faults_of_stored_files(home.state), None):
            raise fault
        with trio.fail_after(_TRIAL_SECONDS):
            await trio.run_process([sys.executable, "-P", "-c", _TRIAL], capture_stderr=True)
        # This comes last: if it makes a new secret, this supervisor no longer lets the command in.
        home.ensure_secret()
    except subprocess.CalledProcessError as error:
        cause = last_line(error.stderr.decode(errors="replace"))
        raise Refusal("reload_refused", f"the installed code does not load ({cause})") from error
    except (SetupError, OSError, trio.TooSlowError) as error:
        raise Refusal("reload_refused", str(error) or "the installed code does not load") from error


def _replace_process(lock: int, listener: socket.socket) -> NoReturn:
    for descriptor in (lock, listener.fileno()):
        os.set_inheritable(descriptor, True)
    environment = os.environ | {INHERITED_VARIABLE: f"{lock},{listener.fileno()}"}
    os.execve(sys.executable, [*python_command("etabli.ops"), *sys.argv[1:]], environment)
