"""Every check of `etabli doctor`, in order. As a script, it examines the running service that starts it."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
import trio

from etabli.ops.doctor import file_checks, service_checks
from etabli.ops.doctor.for_page import Started, as_json
from etabli.ops.services import environment_file
from etabli.ops.services.local import local_manager
from etabli.ops.services.manager import Manager
from etabli.protocol.replies.machine import Finding
from etabli.protocol.text import well_formed
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings, load_settings
from etabli.workers.drivers.claude.checks import CliChecks
from etabli.workers.drivers.claude.footprint import config_folder_in

_NEED_A_RESTART = {"host", "port"}


async def examine(flags: Mapping[str, Any], started: Started | None = None) -> list[Finding]:
    """What the next start would meet. Claude Code is tried as the running service runs it, if that asks."""
    home = Home.find()
    manager = local_manager(home)
    settings, finding = _settings(Path(started.config_file) if started else home.config_file, flags, started)
    written, faults = _environment_file(manager)
    findings = [finding, *faults]
    if started:
        findings += _not_in_force(written, manager)
    environment = Environment(os.environ if started else os.environ | written, home.state)
    cli_path = started.settings["cli_path"] if started else settings.cli_path
    config_folder = config_folder_in(environment.variables)
    cli = CliChecks(environment.variables, config_folder, None if started else _working_folder())
    findings += cli.findings(cli_path, is_flag="cli_path" in flags)
    findings += service_checks.check_folders(home, config_folder, manager)
    findings += file_checks.check_start(home, settings)
    findings += await service_checks.check_service(home, settings)
    findings.append(service_checks.check_manager(manager))
    return findings


def _working_folder() -> Path | None:
    try:
        return Path.cwd()
    except OSError:
        return None


def as_builtins(findings: list[Finding]) -> Any:
    return well_formed(msgspec.to_builtins(findings))


def _settings(file: Path, flags: Mapping[str, Any], started: Started | None) -> tuple[Settings, Finding]:
    try:
        settings = load_settings(file, flags)
    except SetupError as error:
        remedy = "Correct the file. " + (
            "The service goes on with what it last read." if started else "The checks below use the defaults."
        )
        return Settings(cli_path=flags.get("cli_path")), Finding("Settings", str(error), remedy)
    fact = str(file) if os.access(file, os.F_OK) else f"{file} (absent: the defaults apply)"
    if started and (
        changed := [key for key, value in as_json(settings).items() if value != started.settings[key]]
    ):
        how = "restart it" if _NEED_A_RESTART.intersection(changed) else "run `etabli reload`"
        fact += f". The service still has its old {', '.join(changed)}: {how}."
    return settings, Finding("Settings", fact)


def _environment_file(manager: Manager) -> tuple[dict[str, str], list[Finding]]:
    """Only an installed service reads it. No finding quotes it, since it holds keys."""
    file = manager.environment_file
    if not os.access(manager.file, os.F_OK):
        return {}, []
    try:
        variables, ignored = environment_file.read(file)
    except OSError as error:
        return {}, [
            Finding("Variables", f"{file} cannot be read: {error.strerror}.", "Mend it, or move it away.")
        ]
    remedy = "Write it as NAME=value, with no `export`."
    return variables, [
        Finding("Variables", f"Line {line} of {file} sets nothing.", remedy) for line in ignored
    ]


def _not_in_force(written: Mapping[str, str], manager: Manager) -> Iterator[Finding]:
    inherited = Environment(os.environ | written, manager.home.state).variables
    if names := [name for name in written if inherited.get(name) != os.environ.get(name)]:
        fact = f"The service was started without the {', '.join(names)} of {manager.environment_file}"
        yield Finding("Variables", f"{fact}: restart it under {manager.name}.")


if __name__ == "__main__":
    service = Started(*json.load(sys.stdin))
    json.dump(as_builtins(trio.run(examine, service.flags, service)), sys.stdout)
