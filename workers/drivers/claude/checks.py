"""What `etabli doctor` asks Claude Code itself: its version, its verdict on the settings, its credentials."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.diagnostics import Finding
from etabli.workers.drivers.claude.files import find_cli, member, parse_json, read_object
from etabli.workers.drivers.claude.sandbox.availability import check_available
from etabli.workers.drivers.claude.settings.layers import settings_files
from etabli.workers.drivers.claude.settings.trust import powers_of

_SUBJECT = "Claude settings"
_CLI_SECONDS = 30
# With no prompt, the model is never called. With --bare, no hook, plugin or MCP server is started.
_QUIET_SESSION = (
    *("--print", "--bare", "--strict-mcp-config", "--no-session-persistence", "--verbose"),
    *("--input-format=stream-json", "--output-format=stream-json"),
)
_GET_SETTINGS = {"type": "control_request", "request_id": "doctor", "request": {"subtype": "get_settings"}}


def check_sandbox(variables: Mapping[str, str]) -> Finding:
    """A missing sandbox is not reported as a fault, since only sandboxed runs need it."""
    try:
        check_available(variables)
    except Refusal as refusal:
        return Finding("Sandbox", f"Optional, and not available here: {refusal.problem.subject}.")
    return Finding("Sandbox", "Runs can be sandboxed.")


class CliChecks:
    def __init__(self, variables: Mapping[str, str], claude_folder: Path, project: Path | None) -> None:
        self._project = project
        self._variables = variables
        self._settings = claude_folder / "settings.json"

    def findings(self, cli_path: str | None, *, is_flag: bool) -> Iterator[Finding]:
        cli, unreadable = find_cli(cli_path), self._unreadable_settings()
        if cli is None:
            remedy = "Install Claude Code, or set cli_path in config.toml."
            yield from (Finding("CLI", "Claude Code is not found.", remedy), *unreadable)
            return
        remedy = "Correct or remove cli_path in config.toml." if cli_path else "Install Établi again."
        if is_flag:
            remedy = "Start Établi again with another --cli-path, or with none."
        try:
            version = self._ask(cli, "--version")
            if fault := _version_fault(version):
                yield from (Finding("CLI", f"{cli} {fault}", remedy), *unreadable)
                return
            yield Finding("CLI", f"{version.stdout.strip()}, at {cli}")
            faults = unreadable or self._rejected_settings(cli, Path("/"), {"userSettings": self._settings})
            yield from faults
            yield from (each for each in self._project_settings(cli) if each not in faults)
            yield self._credentials(cli, settings_have_faults=bool(faults))
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", "it does not answer")
            yield Finding("CLI", f"{cli} cannot be run: {cause}.", remedy)

    def _ask(self, *command: str, stdin: str = "", cwd: Path = Path("/")) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            env=self._variables,
            cwd=cwd,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_CLI_SECONDS,
        )

    def _unreadable_settings(self) -> list[Finding]:
        if read_object(self._settings) is not None:
            return []
        fact = f"{self._settings} is not a readable JSON object."
        return [Finding(_SUBJECT, fact, "Mend it, or move it away.")]

    def _project_settings(self, cli: str) -> list[Finding]:
        if self._project is None:
            return []
        layers = settings_files(self._project).items()
        files = [file for file, layer in layers if layer in ("project", "local") and os.access(file, os.F_OK)]
        if not files:
            return []
        # Even with --bare, the CLI would apply the variables that an untrusted folder sets.
        if powers_of(self._project):
            fact = f"Those of {self._project} were not checked, since Claude Code does not trust that folder."
            return [Finding(_SUBJECT, f"{fact} A run there warns of a file that is ignored.")]
        own = self._project / ".claude"
        sources = {"projectSettings": own / "settings.json", "localSettings": own / "settings.local.json"}
        return self._rejected_settings(cli, self._project, sources)

    def _rejected_settings(self, cli: str, cwd: Path, files: Mapping[str, Path]) -> list[Finding]:
        done = self._ask(cli, *_QUIET_SESSION, stdin=json.dumps(_GET_SETTINGS) + "\n", cwd=cwd)
        for message in map(parse_json, done.stdout.split("\n")):
            if member(message, "startup_failure_reason") == "config_file_invalid":
                cause = " ".join(member(message, "errors") or ()).replace("\n", ". ")
                return [
                    Finding(_SUBJECT, f"Claude Code does not start. {cause}", "Mend or restore that file.")
                ]
            if member(message, "type") == "control_response":
                return list(_ignored_settings(member(message, "response", "response"), files))
        return []  # An older CLI may not know `get_settings`.

    def _credentials(self, cli: str, *, settings_have_faults: bool) -> Finding:
        status = parse_json(self._ask(cli, "auth", "status", "--json").stdout)
        if member(status, "loggedIn"):
            source = member(status, "apiKeySource") or member(status, "authMethod")
            fact = f"Claude Code has some, from {source}. They were not tried against the API."
            return Finding("Credentials", fact)
        if settings_have_faults and (status is None or _holds_credentials(read_object(self._settings))):
            return Finding("Credentials", "They can be checked once Claude Code's settings are mended.")
        remedy = f'Set ANTHROPIC_API_KEY under "env" in {self._settings}.'
        return Finding(
            "Credentials", "Claude Code has none.", f"{remedy} Or set it for the service, and restart that."
        )


def _version_fault(version: subprocess.CompletedProcess[str]) -> str | None:
    if version.returncode:
        return f"exits with code {version.returncode}: {version.stderr.strip()}"
    return None if "Claude Code" in version.stdout else "is not Claude Code, going by its --version."


def _holds_credentials(settings: Any) -> bool:
    variables = member(settings, "env")
    names = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
    providers = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
    return bool(member(settings, "apiKeyHelper")) or any(
        member(variables, each) for each in names + providers
    )


def _ignored_settings(answer: Any, files: Mapping[str, Path]) -> Iterator[Finding]:
    """The CLI reports an invalid value that makes it ignore a whole file, and silently drops the others.

    `files` is keyed by the CLI's names for the sources of its settings.
    """
    for error in member(answer, "errors") or ():
        file, key = member(error, "file") or "its settings", member(error, "path")
        cause = str(member(error, "message")).removesuffix(".")
        if key:
            fact = f"Claude Code ignores all of {file} because of `{key}`: {cause}."
            yield Finding(_SUBJECT, fact, f"Correct or remove `{key}`.")
        else:
            yield Finding(_SUBJECT, f"Claude Code ignores {file}: {cause}.", "Mend it, or move it away.")
    for source in member(answer, "sources") or ():
        if file := files.get(member(source, "source")):
            for key in _dropped(read_object(file), member(source, "settings")):
                fact = f"Claude Code does not understand `{key}` in {file}, and goes on without it."
                yield Finding(_SUBJECT, fact, f"Correct or remove `{key}`.")


def _dropped(written: Any, kept: Any, path: str = "", *, in_list: bool = False) -> Iterator[str]:
    """Yields the dotted path of each value that a file has and that the CLI has not kept."""
    if isinstance(written, dict) and isinstance(kept, dict):
        # The CLI keeps the value of an outdated key under that key's new name.
        renamed = [value for key, value in kept.items() if key not in written]
        for key, value in written.items():
            inner = f"{path}.{key}" if path else key
            if key in kept:
                yield from _dropped(value, kept[key], inner, in_list=in_list)
            # People leave notes beside a hook's command, or under a key such as "//".
            elif value is not None and value not in renamed and key[:1].isalpha() and not in_list:
                yield inner
    elif isinstance(written, list) and isinstance(kept, list):
        for index, value in enumerate(written):
            if len(written) == len(kept):
                yield from _dropped(value, kept[index], f"{path}.{index}", in_list=True)
            elif value not in kept:
                yield f"{path}.{index}"
