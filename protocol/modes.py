"""The permission modes in which an agent can work, and the efforts with which it can think."""

from typing import Literal, get_args

from etabli.protocol.refusals import Refusal

# Claude Code has two more modes, which let tools run unseen. No message can name them.
Mode = Literal["default", "auto", "acceptEdits", "plan"]
MODES: tuple[Mode, ...] = get_args(Mode)

Effort = Literal["low", "medium", "high", "xhigh", "max"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)


def check_mode_among(modes: tuple[Mode, ...], mode: Mode | None) -> None:
    if mode and mode not in modes:
        raise Refusal("agent_cannot", f"work in the mode {mode}; its modes are {', '.join(modes)}")
