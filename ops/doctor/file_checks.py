"""Checks of the settings, folders and stored files that the service needs."""

import os
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from etabli.ops.doctor.for_page import Started, as_json
from etabli.ops.doctor.stored_files import faults_of_stored_files
from etabli.ops.services import environment_file
from etabli.ops.services.manager import Manager
from etabli.protocol.replies.diagnostics import Finding
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.tls import load_certificate
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings, load_settings

_NEED_A_RESTART = {"host", "port"}
# A start replaces these files if they are damaged, but fails if it cannot open them in this mode.
_OPENED = {"secret": "rb", "secret.draft": "r+b", "supervisor.lock": "r+b", "address.json.draft": "r+b"}


def check_settings(file: Path, flags: Mapping[str, Any], started: Started | None) -> tuple[Settings, Finding]:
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


def check_environment_file(manager: Manager) -> tuple[dict[str, str], list[Finding]]:
    """Gives the file's variables and its faults, if the service is installed. No finding quotes the file,
    since it holds keys."""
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


def check_variables_in_force(written: Mapping[str, str], manager: Manager) -> Iterator[Finding]:
    inherited = Environment(os.environ | written, manager.home.state).variables
    if names := [name for name in written if inherited.get(name) != os.environ.get(name)]:
        fact = f"The service was started without the {', '.join(names)} of {manager.environment_file}"
        yield Finding("Variables", f"{fact}: restart it under {manager.name}.")


def _check_folder(subject: str, folder: Path, variable: str) -> Finding:
    existing = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
    if not os.path.isdir(existing):  # noqa: PTH112 (Path.is_dir can raise PermissionError)
        return Finding(subject, f"{existing} is not a folder.", f"Move it away, or set {variable}.")
    if not os.access(existing, os.R_OK | os.W_OK | os.X_OK):
        return Finding(
            subject, f"{existing} is not writable.", f"Run `chmod u+rwx` on it, or set {variable}."
        )
    if not shutil.disk_usage(existing).free:
        return Finding(subject, f"The disk of {folder} is full.", "Free some space on it.")
    return Finding(subject, str(folder))


def check_folders(home: Home, claude_folder: Path, manager: Manager) -> Iterator[Finding]:
    state = _check_folder("State folder", home.state, "ETABLI_HOME")
    runs = _check_folder("State folder", home.runs, "ETABLI_HOME")
    yield runs if runs.remedy and not state.remedy else state
    yield _check_folder("Claude folder", claude_folder, "CLAUDE_CONFIG_DIR")
    for file in (home.secret_file, manager.environment_file):
        if os.access(file, os.F_OK) and file.stat().st_mode & 0o077:
            yield Finding(
                "Privacy", f"Other users have access to {file}.", f"chmod 600 {shlex.quote(str(file))}"
            )


def check_start(home: Home, settings: Settings) -> Iterator[Finding]:
    """Loads what `etabli serve` loads at its start, with the same code."""
    # A fault of the state folder itself is reported by `check_folders`.
    if os.access(home.state, os.X_OK) and home.state.is_dir():
        yield from _check_stored(home)
    try:
        if load_certificate(settings):
            yield Finding("Certificate", str(settings.tls_cert))
    except SetupError as error:
        yield Finding("Certificate", str(error), "Replace it, or correct tls_cert and tls_key.")
    try:
        Assets()
    except SetupError:
        yield Finding("Page", "It is not built.", "Run `make page` in the checkout, or install Établi again.")


def _check_stored(home: Home) -> Iterator[Finding]:
    for fault in faults_of_stored_files(home.state):
        yield Finding("Stored file", str(fault), "Put back a good copy of it, or delete it.")
    for name, mode in _OPENED.items():
        try:
            (home.state / name).open(mode).close()
        except FileNotFoundError:
            pass
        except OSError as error:
            fact = f"{home.state / name} cannot be opened: {error.strerror}."
            yield Finding("Stored file", fact, "Delete it while Établi is stopped.")
