"""doctor: each check on a line, and under each fault its remedy."""

import contextlib
import os
import re
from argparse import Namespace

import msgspec

from etabli.ops import checks
from etabli.ops.commands.service import manager_of
from etabli.ops.errors import CommandError
from etabli.ops.printing import inert, print_json
from etabli.ops.services.manager import Manager
from etabli.protocol.replies.machine import Finding
from etabli.protocol.text import well_formed
from etabli.supervisor.errors import SetupError
from etabli.supervisor.home import Home
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.settings import Settings, load_settings

_ASSIGNMENT = re.compile(r"""^\s*(\w+)=["']?(.*?)["']?\s*$""", re.MULTILINE)


def _service_variables(manager: Manager) -> dict[str, str]:
    with contextlib.suppress(OSError):
        if manager.file.exists():
            return dict(_ASSIGNMENT.findall(manager.environment_file.read_text(errors="replace")))
    return {}


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.subject) for finding in findings)
    for finding in findings:
        print(f"{'FAULT' if finding.remedy else 'ok':5}  {finding.subject:{width}}  {inert(finding.fact)}")
        if finding.remedy:
            print(f"{'':5}  {'':{width}}  Remedy: {finding.remedy}")


async def doctor(options: Namespace) -> None:
    home = Home.find()
    manager = manager_of(home)
    try:
        settings = load_settings(home.config_file, {"cli_path": options.cli_path} if options.cli_path else {})
        found = "" if os.access(home.config_file, os.F_OK) else " (absent: the defaults apply)"
        findings = [Finding("Settings", f"{home.config_file}{found}")]
    except SetupError as error:
        settings = Settings()
        findings = [Finding("Settings", str(error), "Correct the file. The checks below use the defaults.")]
    findings += checks.check_cli(
        settings, Environment(os.environ, home.state).variables | _service_variables(manager)
    )
    findings += checks.check_folders(home, manager)
    findings += await checks.check_service(home, settings)
    findings.append(checks.check_manager(manager))

    if options.json:
        print_json(well_formed(msgspec.to_builtins(findings)))
    else:
        _print(findings)
    if faults := [finding.subject for finding in findings if finding.remedy]:
        raise CommandError(f"These need mending: {', '.join(faults)}.")
