"""The message that asks the agent to mend a setup."""

from pathlib import Path

from etabli.protocol.setup import Setup, SetupStep
from etabli.protocol.text import fenced, without_colours, without_mentions
from etabli.workers.setup.output import read_output

_OUTPUT_BYTES = 8000
_STEPS: dict[SetupStep, str] = {
    "files": "Copying the ignored files that .worktreeinclude names",
    "submodules": "Filling the submodules",
    "command": "The `setup` command of .etabli.toml",
}


def mending_request(setup: Setup, log: Path) -> str:
    how = "did not finish" if setup.status == "cut" else "failed"
    code = "" if setup.exit_code is None else f", with the exit code {setup.exit_code}"
    output = without_colours(read_output(log, None, _OUTPUT_BYTES).text).strip()
    paragraphs = (
        f"{_STEPS[setup.step]} {how} in this worktree{code}. "
        "Find the cause and mend it, and do nothing else. "
        "The setup is run again when you finish, and the task follows.",
        setup.reason,
        setup.command and f"The command:\n{fenced(setup.command)}",
        output and f"The end of its output:\n{fenced(output)}",
    )
    return without_mentions("\n\n".join(filter(None, paragraphs)))
