"""The message that gives the agent a command's output."""

from etabli.protocol.limits import SHELL_REPORT_CHARS
from etabli.protocol.text import fenced, without_mentions


def _shortened(output: str) -> str:
    """Keeps more of the end, where a failure is explained."""
    if len(output) <= SHELL_REPORT_CHARS:
        return output
    head, tail = output[: SHELL_REPORT_CHARS // 4], output[-3 * SHELL_REPORT_CHARS // 4 :]
    return f"{head}\n[the middle is left out]\n{tail}"


def report(command: str, output: str, exit_code: int) -> str:
    """web/src/service/shellOutput.ts reads this form."""
    block = fenced(without_mentions(f"$ {command.strip()}\n{_shortened(output)}"), "console")
    # Only this count tells where the command ends and its output begins.
    lines = command.strip().count("\n") + 1
    what = f"these {lines} lines" if lines > 1 else "this"
    return f"I ran {what} in my shell (exit status {exit_code}):\n\n{block}"
