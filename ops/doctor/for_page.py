"""`etabli doctor` on behalf of the page, in a process of its own and in the service's environment."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import Settings, load_settings


class Started(NamedTuple):
    """What a running service was started with."""

    config_file: str
    flags: dict[str, Any]
    # Each setting in force, as JSON has it.
    settings: dict[str, Any]


def as_json(settings: Settings) -> dict[str, Any]:
    values: dict[str, Any] = json.loads(json.dumps(msgspec.to_builtins(settings)))
    return values


class Diagnosis:
    def __init__(
        self, config_file: Path, flags: Collection[str], settings: Settings, variables: Mapping[str, str]
    ) -> None:
        self._config_file = config_file
        # As they were understood, so that a relative path means the same from any folder.
        self._flags = {key: value for key, value in as_json(settings).items() if key in flags}
        self._variables = variables
        self._latest = settings
        # Why the last reading of the file was of no use.
        self.fault = ""

    def reread(self) -> Settings:
        """For each run, so that correcting a program takes no reload. A broken file changes nothing."""
        try:
            self._latest, self.fault = load_settings(self._config_file, self._flags), ""
        except SetupError as error:
            self.fault = str(error)
        return self._latest

    async def findings(self, settings: Settings) -> bytes:
        """As JSON."""
        latest = self.reread()
        in_force = as_json(replace(settings, cli_path=latest.cli_path, agents=latest.agents))
        done = await trio.run_process(
            python_command("etabli.ops.doctor.all_checks"),
            env=self._variables,
            cwd="/",
            # Not by msgspec, which refuses a path that is not UTF-8.
            stdin=json.dumps(Started(str(self._config_file), self._flags, in_force)).encode(),
            capture_stdout=True,
            capture_stderr=True,
            check=False,
        )
        if done.returncode:
            raise Refusal("internal", done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        return done.stdout
