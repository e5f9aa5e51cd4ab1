"""What `etabli doctor` looks at. No check changes anything."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path

from etabli.ops.client import connect
from etabli.ops.errors import CommandError
from etabli.ops.services.manager import Manager, ManagerError
from etabli.ops.version import VERSION
from etabli.protocol.commands import ListRuns
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machine import Finding
from etabli.supervisor.errors import SetupError
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.listener import listen
from etabli.supervisor.home import Home
from etabli.supervisor.settings import Settings
from etabli.workers.claude.files import config_folder, find_cli, member, read_object

_CLI_SECONDS = 30


def _ask_cli(environment: Mapping[str, str], *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=environment,
        cwd="/",
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_CLI_SECONDS,
    )


def check_cli(settings: Settings, environment: Mapping[str, str]) -> Iterator[Finding]:
    remedy = "Correct or remove cli_path in config.toml." if settings.cli_path else "Install Établi again."
    cli = find_cli(settings.cli_path)
    if cli is None:
        yield Finding(
            "CLI", "Claude Code is not found.", "Install Claude Code, or set cli_path in config.toml."
        )
        return
    try:
        version = _ask_cli(environment, cli, "--version")
        if version.returncode:
            yield Finding(
                "CLI", f"{cli} exits with code {version.returncode}: {version.stderr.strip()}", remedy
            )
            return
        yield Finding("CLI", f"{version.stdout.strip()}, at {cli}")
        yield _credentials(_ask_cli(environment, cli, "auth", "status", "--json").stdout)
    except (OSError, subprocess.TimeoutExpired) as error:
        yield Finding(
            "CLI", f"{cli} cannot be run: {getattr(error, 'strerror', 'it does not answer')}.", remedy
        )


def _credentials(status: str) -> Finding:
    try:
        told = json.loads(status)
    except ValueError:
        told = None
    if member(told, "loggedIn"):
        source = member(told, "apiKeySource") or member(told, "authMethod")
        return Finding(
            "Credentials", f"Claude Code has some, from {source}. They were not tried against the API."
        )
    return Finding(
        "Credentials",
        "Claude Code has none.",
        f'Set ANTHROPIC_API_KEY for the service, or under "env" in {config_folder()}/settings.json.',
    )


def _check_folder(subject: str, folder: Path, variable: str) -> Finding:
    existing = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not existing.is_dir():
        return Finding(subject, f"{existing} is not a folder.", f"Move it away, or set {variable}.")
    if not os.access(existing, os.W_OK | os.X_OK):
        return Finding(
            subject, f"{existing} is not writable.", f"Run `chmod u+rwx` on it, or set {variable}."
        )
    if not shutil.disk_usage(existing).free:
        return Finding(subject, f"The disk of {folder} is full.", "Free some space on it.")
    return Finding(subject, str(folder))


def check_folders(home: Home, manager: Manager) -> Iterator[Finding]:
    yield _check_folder("State folder", home.state, "ETABLI_HOME")
    yield _check_folder("Claude folder", config_folder(), "CLAUDE_CONFIG_DIR")
    settings = config_folder() / "settings.json"
    if read_object(settings) is None:
        yield Finding(
            "Claude settings", f"{settings} is not a readable JSON object.", "Mend it, or move it away."
        )
    for file in (home.secret_file, manager.environment_file):
        if os.access(file, os.F_OK) and file.stat().st_mode & 0o077:
            yield Finding("Privacy", f"Other users have access to {file}.", f"chmod 600 {file}")
    try:
        Assets()
    except SetupError:
        yield Finding("Page", "It is not built.", "Run `make page` in the checkout, or install Établi again.")


async def check_service(home: Home, settings: Settings) -> list[Finding]:
    if not home.is_served():
        return [_check_port(settings), Finding("Service", "Not running. `etabli serve` starts it.")]
    address = home.address()
    try:
        async with connect(home) as client:
            runs = await client.call(ListRuns())
    except (CommandError, Refusal, SetupError):
        victim = f"`kill -9 {address.pid}`" if address else "Kill it"
        return [
            Finding(
                "Service", "It is running but does not answer.", f"{victim}, then start it: its runs live on."
            )
        ]
    findings = [
        Finding("Port", f"{client.address.port}, held by Établi"),
        Finding(
            "Service", f"Running at {client.address.url} (pid {client.address.pid}). Live runs: {len(runs)}."
        ),
    ]
    if client.welcome["version"] != VERSION:
        fact = f"{client.welcome['version']} is running, and {VERSION} is installed."
        findings.append(Finding("Version", fact, "Run `etabli reload`."))
    for run in runs:
        if run["trouble"]:
            remedy = f"`etabli stop {run['run']}`, then resume its session."
            findings.append(Finding("Run", f"{run['run']}: {run['trouble'].replace('_', ' ')}.", remedy))
    return findings


def _check_port(settings: Settings) -> Finding:
    try:
        listen(settings.host, settings.port, None).close()
    except SetupError as error:
        return Finding("Port", str(error).partition(";")[0], "Free it, or set host or port in config.toml.")
    return Finding("Port", f"{settings.port} is free" if settings.port else "Any free one")


def check_manager(manager: Manager) -> Finding:
    if not manager.file.exists():
        return Finding(manager.name, "Not installed. `etabli service install` starts Établi at each login.")
    try:
        if manager.is_active():
            return Finding(manager.name, f"Active, from {manager.file}")
    except ManagerError as error:
        return Finding(
            manager.name, f"Installed, but {error}.", "Log in on a full session, or use `etabli serve`."
        )
    remedy = f"Read its log ({manager.logs}), then run `etabli service install` again."
    return Finding(manager.name, "Installed, but not running.", remedy)
