"""What the exit code of an agent's process tells."""

import signal

from etabli.protocol.state import StopStep


def how_it_exited(code: int | None) -> str | None:
    """In words that follow the agent's name."""
    if code is None:
        return None
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"


def step_that_ended(step: StopStep, code: int | None) -> StopStep:
    """Killed from outside during a stop, the agent has ended no tool and removed no file."""
    return "kill" if code and code < 0 and code != -signal.SIGTERM else step
