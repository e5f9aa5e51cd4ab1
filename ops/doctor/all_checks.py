"""Every check, in order. The service runs this module as a script, to answer the page's `diagnose`."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import trio

from etabli.ops.doctor import file_checks, service_checks
from etabli.ops.doctor.agent_checks import check_agents
from etabli.ops.doctor.for_page import Started
from etabli.ops.doctor.git_check import check_git
from etabli.ops.services.local import local_manager
from etabli.protocol.replies.diagnostics import Finding
from etabli.protocol.text import well_formed
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.setup.home import Home
from etabli.workers.drivers.claude.checks import CliChecks, check_sandbox
from etabli.workers.drivers.claude.footprint import config_folder_in


async def examine(flags: Mapping[str, Any], started: Started | None = None) -> list[Finding]:
    """Checks whether the service could start. `started` describes the running service, if that is who asks:
    Claude Code is then tried with its settings and variables."""
    home = Home.find()
    manager = local_manager(home)
    config_file = Path(started.config_file) if started else home.config_file
    settings, finding = file_checks.check_settings(config_file, flags, started)
    written, faults = file_checks.check_environment_file(manager)
    findings = [finding, *faults]
    if started:
        findings += file_checks.check_variables_in_force(written, manager)
    environment = Environment(os.environ if started else os.environ | written, home.state)
    cli_path = started.settings["cli_path"] if started else settings.cli_path
    config_folder = config_folder_in(environment.variables)
    cli = CliChecks(environment.variables, config_folder, None if started else _working_folder())
    findings += cli.findings(cli_path, is_flag="cli_path" in flags)
    findings += check_agents(settings.agents, environment.variables)
    findings += (check_git(environment.variables), check_sandbox(environment.variables))
    findings += file_checks.check_folders(home, config_folder, manager)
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


if __name__ == "__main__":
    service = Started(*json.load(sys.stdin))
    json.dump(as_builtins(trio.run(examine, service.flags, service)), sys.stdout)
