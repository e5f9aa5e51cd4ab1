"""`etabli doctor` on behalf of the page, in a process of its own and in the service's environment."""

import subprocess
from collections.abc import Mapping

import trio

from etabli.protocol.refusals import Refusal
from etabli.supervisor.processes.environment import python_command
from etabli.supervisor.settings import Settings


async def diagnose(settings: Settings, variables: Mapping[str, str]) -> bytes:
    """The findings, as JSON."""
    flags = [f"--cli-path={settings.cli_path}"] if settings.cli_path else []
    done = await trio.run_process(
        [*python_command("etabli.ops"), "doctor", "--json", *flags],
        env=variables,
        cwd="/",
        stdin=subprocess.DEVNULL,
        capture_stdout=True,
        capture_stderr=True,
        check=False,
    )
    if not done.stdout.endswith(b"]\n"):
        raise Refusal("internal", done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done.stdout
