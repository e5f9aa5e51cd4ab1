"""`etabli doctor` on behalf of the page, in a process of its own and in the service's environment."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import trio
from msgspec.structs import replace

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import last_line
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.setup.settings import LatestSettings, Settings


class Started(NamedTuple):
    """What a running service was started with."""

    config_file: str
    flags: dict[str, Any]
    # The settings in force, as JSON values.
    settings: dict[str, Any]


def as_json(settings: Settings) -> dict[str, Any]:
    values: dict[str, Any] = json.loads(json.dumps(msgspec.to_builtins(settings)))
    return values


class Diagnosis:
    def __init__(
        self, config_file: Path, flags: Collection[str], settings: Settings, variables: Mapping[str, str]
    ) -> None:
        # The flags' checked values, in which a relative path has been made absolute.
        checked = {key: value for key, value in as_json(settings).items() if key in flags}
        self.latest = LatestSettings(config_file, checked, settings)
        self._variables = variables

    async def findings(self, settings: Settings) -> bytes:
        """Runs the checks, and gives their findings as JSON. `settings` are those in force."""
        latest = self.latest.reread()
        in_force = as_json(replace(settings, cli_path=latest.cli_path, agents=latest.agents))
        done = await trio.run_process(
            python_command("etabli.ops.doctor.all_checks"),
            env=self._variables,
            cwd="/",
            # Encoded with json, since msgspec refuses a path that is not UTF-8.
            stdin=json.dumps(Started(str(self.latest.file), dict(self.latest.flags), in_force)).encode(),
            capture_stdout=True,
            capture_stderr=True,
            check=False,
        )
        if done.returncode:
            raise Refusal("internal", last_line(done.stderr.decode(errors="replace")))
        return done.stdout
