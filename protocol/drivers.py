"""The ways to run an agent, and what each can do. Clients ask for a capability, never for a driver."""

from typing import Literal

Capability = Literal[
    # It has a terminal, for `read_terminal`, `write_terminal` and `resize_terminal`.
    "screen",
    # `list_commands` and `list_servers` give the agent's slash commands and MCP servers.
    "listings",
    # `stop_command` stops a background command.
    "stop_command",
    # `preview_rewind` and `restore_files` put files back as they were at a prompt.
    "restore_files",
    # A message has the same id in the thread and the transcript as it had in the queue.
    "prompt_ids",
    # The agent itself asks whether a folder is trusted, so consent is written to its own list.
    "own_trust",
    # `move` goes on with its session under another driver, which `MOVES_TO` names.
    "move",
    # A message can reach the agent in the middle of a turn.
    "steer",
    # Its model, effort, MCP servers and permission rules can be changed while it is awake.
    "controls",
    # It can keep a run in a sandbox.
    "sandbox",
    # It tells what it spends while it works, so it can have a spending cap.
    "budget",
    # It tells when a usage limit resets, so it can go on by itself then.
    "limit_resets",
]

# A worker of the first release, which can outlive an upgrade, does not tell its capabilities.
FIRST_CAPABILITIES: dict[str, tuple[Capability, ...]] = {
    "claude-sdk": ("listings", "stop_command", "restore_files", "prompt_ids", "move"),
    "claude-terminal": ("screen", "own_trust", "move"),
}
CAPABILITIES: dict[str, tuple[Capability, ...]] = FIRST_CAPABILITIES | {
    "claude-sdk": (
        *FIRST_CAPABILITIES["claude-sdk"],
        "steer",
        "controls",
        "sandbox",
        "budget",
        "limit_resets",
    ),
}
MOVES_TO = {"claude-sdk": "claude-terminal", "claude-terminal": "claude-sdk"}


def driver_named_by(terminal: bool) -> str:
    """In the first release's commands and records, this flag is the only name of a driver."""
    return "claude-terminal" if terminal else "claude-sdk"
