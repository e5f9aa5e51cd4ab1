"""The settings that make the sandbox, and the search for others that would widen it."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import member
from etabli.workers.drivers.claude.sandbox.bounds import Bounds, host_of, is_within, real
from etabli.workers.drivers.claude.sandbox.calls import HOST_REQUEST
from etabli.workers.drivers.claude.settings.rules import parts_of, spelled
from etabli.workers.run.written_file import WRITERS
from etabli.workers.text.json_fields import Json

# Given as the host's policy, under which the CLI ignores everybody's `excludedCommands`.
POLICY = {"sandbox": {"allowManagedExcludedCommandsOnly": True}}

# Our value for a switch overrules that of any file. Lists are merged instead, so `_widenings` searches them.
_SWITCHES = {
    "enabled": True,
    "failIfUnavailable": True,
    "autoAllowBashIfSandboxed": True,
    "enableWeakerNestedSandbox": False,
    "enableWeakerNetworkIsolation": False,
    "allowAppleEvents": False,
}
_NETWORK_SWITCHES = {"allowAllUnixSockets": False, "allowLocalBinding": False}
# The sandbox keys that a settings file may have. Each is overruled by ours, is ignored, is searched by
# `_widenings`, or can only narrow the sandbox. Any other key is refused.
_KNOWN = {
    *_SWITCHES,
    *POLICY["sandbox"],
    *("excludedCommands", "allowUnsandboxedCommands", "ignoreViolations", "credentials"),
    *(f"network.{key}" for key in (*_NETWORK_SWITCHES, "deniedDomains", "strictAllowlist")),
    *(f"filesystem.{key}" for key in ("disabled", "denyRead", "denyWrite", "allowRead", "allowWrite")),
}
_WEAKENING_VARIABLES = re.compile(
    r"CLAUDE_CODE_(SANDBOX\w*|BUBBLEWRAP|SHELL_PREFIX|SIMPLE|SAFE_MODE|SUBPROCESS_ENV_SCRUB"
    r"|\w*SKIP_PERMISSIONS|\w*SETTINGS_PATH)"
)


def sandbox_settings(bounds: Bounds, port: int, permissions: Json) -> Json:
    """The settings that confine commands, with deny rules for the CLI's own reads, which are not confined.

    Without those rules, a CLAUDE.md that is a link to a hidden file would be read.
    """
    # A deny rule beats any allow rule, so these patterns match all but `runs` and each run's `attachments`.
    in_state = (f"{bounds.state}/[a-qs-z]*", f"{bounds.state}/runs/*/[b-z]*")
    unreadable = (*in_state, *(str(each) for each in bounds.hidden if each != bounds.state))
    return {
        "sandbox": _SWITCHES
        | {
            "network": _NETWORK_SWITCHES | {"deniedDomains": [f"*:{port}", *bounds.closed_hosts]},
            "filesystem": {
                "disabled": False,
                "denyRead": [str(each) for each in bounds.hidden],
                "allowRead": [str(bounds.attachments)],
                "denyWrite": [str(each) for each in bounds.in_reach],
            },
        },
        "permissions": permissions
        | {
            "deny": [spelled("Read", f"/{each}") for each in unreadable],
            # In Auto mode a model, and no card, would decide which hosts are reached.
            "disableAutoMode": "disable",
            "disableBypassPermissionsMode": "disable",
        },
    }


def check_variables(variables: Mapping[str, object]) -> None:
    for name, value in variables.items():
        if value and _WEAKENING_VARIABLES.fullmatch(name):
            raise Refusal("no_sandbox", f"the variable {name} would weaken the sandbox; unset it")


def check_not_widened(settings: object, file: Path, bounds: Bounds) -> None:
    if isinstance(variables := member(settings, "env"), dict):
        check_variables(variables)
    if entry := next(_widenings(settings, file, bounds), None):
        raise Refusal("no_sandbox", f"{entry}, in {file}, would open the sandbox with no card; remove it")


def _widenings(settings: object, file: Path, bounds: Bounds) -> Iterator[str]:
    yield from (f"sandbox.{key}" for key in _keys_set(member(settings, "sandbox")) if key not in _KNOWN)
    if member(settings, "hooks", "PermissionRequest"):
        yield "hooks.PermissionRequest"  # It can answer in a person's place.
    # A relative path starts from the run's folder or from the file's, depending on the key and the file.
    starts = {bounds.folders[0], file.parent}
    for keys in (("sandbox", "filesystem", "allowWrite"), ("permissions", "additionalDirectories")):
        for path in _listed(settings, *keys):
            if not all(is_within(_fixed_part(path, start), bounds.folders) for start in starts):
                yield f"{keys[-1]} {path}"
    for path in _listed(settings, "sandbox", "filesystem", "allowRead"):
        for opened in (_fixed_part(path, start) for start in starts):
            if bounds.hides(opened) or any(is_within(each, [opened]) for each in bounds.hidden):
                yield f"allowRead {path}"
    for rule in _listed(settings, "permissions", "allow"):
        if widens(rule, bounds.folders) and host_of(rule) not in bounds.closed_hosts:
            yield rule


def widens(rule: str, folders: Sequence[Path]) -> bool:
    """Whether an allow rule widens the sandbox, to which the CLI adds the hosts and folders of such rules."""
    tool, pattern = parts_of(rule) or ("", None)
    if pattern and tool in WRITERS:
        # In a rule, an absolute path starts with two slashes.
        path = pattern.removeprefix("/")
        return not is_within(_fixed_part(path, folders[0]), folders)
    return tool == HOST_REQUEST or (tool == "WebFetch" and pattern is not None)


def _keys_set(sandbox: object) -> Iterator[str]:
    for key, value in sandbox.items() if isinstance(sandbox, dict) else ():
        if key in ("network", "filesystem") and isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner, each in value.items() if each)
        elif value:
            yield key


def _listed(settings: object, *keys: str) -> list[str]:
    value = member(settings, *keys)
    return [str(each) for each in value] if isinstance(value, list) else []


def _fixed_part(pattern: str, start: Path) -> Path:
    """The folder that holds all that a pattern can match."""
    fixed = re.sub(r"[^/]*[*?\[].*|\0", "", pattern, flags=re.DOTALL)
    return real(start / os.path.expanduser(fixed))  # noqa: PTH111
