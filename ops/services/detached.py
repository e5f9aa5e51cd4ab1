"""Starts the service for a hub, so that it outlives the ssh connection that asked for it."""

import contextlib
import os
import socket
import subprocess
import time
from pathlib import Path

import psutil

from etabli.ops.errors import CommandError
from etabli.ops.services import environment_file
from etabli.ops.services.local import local_manager
from etabli.ops.services.manager import ManagerError, etabli_command
from etabli.protocol.private.disk import open_private
from etabli.protocol.text import last_line
from etabli.supervisor.gateway.listener import listen
from etabli.supervisor.machines.reaching.failures import STOPPED
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.private_files import make_folder
from etabli.supervisor.setup.settings import load_settings

_START_SECONDS = 30
_MANAGER_SECONDS = 5
_SHELL_SECONDS = 5
_POLL_SECONDS = 0.02
_AGENT = "SSH_AUTH_SOCK"
_OF_THIS_CONNECTION = ("SSH_CLIENT", "SSH_CONNECTION", "SSH_ORIGINAL_COMMAND", "SSH_TTY", "DISPLAY")


def ensure_served(home: Home, *, even_if_stopped: bool) -> None:
    agent = _link_agent(home)
    if home.is_served():
        return
    # A service that a person has stopped stays stopped. A shutdown leaves the same mark, so only a mark made
    # since the boot counts.
    if home.was_stopped_since(_booted_at()) and not even_if_stopped:
        raise CommandError(STOPPED)
    if not _start_by_manager(home):
        _start_detached(home, agent)


def _booted_at() -> float:
    """When process 1 started. In a container, the kernel's boot time is the host's, and far too early."""
    try:
        return psutil.Process(1).create_time()
    except psutil.Error:
        return psutil.boot_time()


def _link_agent(home: Home) -> Path | None:
    """Points a link at the forwarded ssh agent, whose socket changes with each connection. The service is
    given the link, so it always reaches the latest."""
    if forwarded := os.environ.get(_AGENT):
        with contextlib.suppress(OSError):
            make_folder(home.state)
            new = home.state / f"ssh-agent.{os.getpid()}"
            new.symlink_to(forwarded)
            return new.replace(home.state / "ssh-agent")
    return None


def _start_by_manager(home: Home) -> bool:
    manager = local_manager(home)
    if not manager.file.exists():
        return False
    try:
        manager.start()
    except ManagerError:
        return False
    deadline = time.monotonic() + _MANAGER_SECONDS
    while not home.is_served() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    return home.is_served()


def _start_detached(home: Home, agent: Path | None) -> None:
    log = home.log_file
    command = etabli_command("serve", "--no-browser", *_port_flags(home))
    with home.writing():
        make_folder(home.state)
        # Write the secret here, so that a full disk is reported. The service could not log that error.
        home.ensure_secret()
        output = open_private(log)
    with os.fdopen(output, "ab") as file:
        start = file.seek(0, os.SEEK_END)
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            env=_variables(home, agent),
            start_new_session=True,
        )
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        has_ended = process.poll() is not None
        # Our process may have lost the race to another start. That service is just as good.
        if home.is_served() and _answers(home):
            return
        if has_ended and not home.is_served():
            with log.open("rb") as written:
                written.seek(start)
                last = last_line(written.read().decode(errors="replace"))
            raise CommandError(last.removeprefix("etabli: ") or f"It ended at once; see {log}.")
        time.sleep(_POLL_SECONDS)
    raise CommandError(f"It takes too long to start; see {log}.")


def _answers(home: Home) -> bool:
    """Waits for a real answer. A service listens before it reads its files, and a damaged one can still make
    it exit."""
    if address := home.address():
        place = address.local_host, address.port
        with contextlib.suppress(OSError), socket.create_connection(place, _START_SECONDS) as probe:
            probe.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
            return bool(probe.recv(1))
    return False


def _port_flags(home: Home) -> list[str]:
    settings = load_settings(home.config_file, {})
    try:
        listen(settings.host, settings.port, None).close()
    except SetupError:
        return ["--port", "0"]
    return []


def _variables(home: Home, agent: Path | None) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name not in _OF_THIS_CONNECTION}
    variables["PATH"] = _login_path()
    if agent:
        variables[_AGENT] = str(agent)
    with contextlib.suppress(OSError):
        variables |= environment_file.read(local_manager(home).environment_file).variables
    return variables


def _login_path() -> str:
    """sshd gives a bare PATH, in which an agent would find none of the person's tools."""
    ours, theirs = os.environ.get("PATH", os.defpath).split(":"), []
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        printed = subprocess.run(
            [os.environ.get("SHELL") or "/bin/sh", "-l", "-c", "echo; env"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_SHELL_SECONDS,
        ).stdout
        lines = os.fsdecode(printed).splitlines()
        theirs = next((line[5:] for line in reversed(lines) if line.startswith("PATH=")), "").split(":")
    return ":".join([*(each for each in theirs if each.startswith("/") and each not in ours), *ours])
