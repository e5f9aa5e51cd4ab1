"""The ways to run an agent, and what each can do. Clients ask for a capability, never for a driver."""

from typing import Literal

Capability = Literal[
    # It has a terminal, for `read_terminal`, `write_terminal` and `resize_terminal`.
    "screen",
    # `list_commands` gives the agent's slash commands.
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
    # It lists its models, and its model and effort can be changed while it is awake.
    "controls",
    # It can keep a run in a sandbox.
    "sandbox",
    # It tells what it spends while it works, so it can have a spending cap.
    "budget",
    # It tells when a usage limit resets, so it can go on by itself then.
    "limit_resets",
    # It can be given a model.
    "models",
    # It can be given an effort.
    "effort",
    # Its permission rules can be listed and changed.
    "rules",
    # Its MCP servers can be listed, reconnected and switched.
    "servers",
    # Its session can be rewound, and forked.
    "rewind",
    # A message can have images.
    "images",
    # It can be given folders besides its own.
    "extra_folders",
    # The reason for a denial reaches the agent with the denial. Otherwise it is sent as the next message.
    "denial_reason",
    # It reads the files that `list_resources` lists, such as Claude Code's skills and hooks.
    "resources",
]

DEFAULT_AGENT, DEFAULT_TITLE = "claude", "Claude Code"

# A worker of the first release, which can outlive an upgrade, does not tell its capabilities.
FIRST_CAPABILITIES: dict[str, tuple[Capability, ...]] = {
    "claude-sdk": ("listings", "stop_command", "restore_files", "prompt_ids", "move"),
    "claude-terminal": ("screen", "own_trust", "move"),
}
# Claude Code always has these. They got names only when other agents came, so older workers and records do
# not list them.
UNTOLD_CAPABILITIES: tuple[Capability, ...] = (
    "models",
    "effort",
    "rewind",
    "images",
    "extra_folders",
    "denial_reason",
    "resources",
)
# Older workers and records list only the capability on the right, which included the one on the left.
SPLIT_FROM: dict[Capability, Capability] = {"rules": "controls", "servers": "listings"}
# Whether an agent has these is only known once it has started. Until then, a run is assumed to have them.
_UP_TO_THE_AGENT: dict[str, tuple[Capability, ...]] = {
    "acp": ("models", "effort", "images", "extra_folders", "stop_command")
}

CAPABILITIES: dict[str, tuple[Capability, ...]] = {
    "claude-sdk": (
        *FIRST_CAPABILITIES["claude-sdk"],
        "steer",
        "controls",
        "sandbox",
        "budget",
        "limit_resets",
        *UNTOLD_CAPABILITIES,
        *SPLIT_FROM,
    ),
    "claude-terminal": (*FIRST_CAPABILITIES["claude-terminal"], *UNTOLD_CAPABILITIES),
    "acp": ("listings", "prompt_ids", "controls", *_UP_TO_THE_AGENT["acp"]),
}
# Each of these drivers has its own fork parent, so that its workers do not carry Claude Code's SDK.
FORKED_APART = ("acp",)
MOVES_TO = {"claude-sdk": "claude-terminal", "claude-terminal": "claude-sdk"}


def with_untold(told: tuple[Capability, ...]) -> tuple[Capability, ...]:
    """Completes the capabilities that an older worker or record of Claude Code lists."""
    split = (each for each, whole in SPLIT_FROM.items() if whole in told)
    return tuple(dict.fromkeys((*told, *UNTOLD_CAPABILITIES, *split)))


def next_capabilities(driver: str, told: tuple[Capability, ...]) -> tuple[Capability, ...]:
    """The capabilities of the run's next worker: all that its driver has in this version, less those that the
    agent was seen to lack."""
    lacking = set(_UP_TO_THE_AGENT.get(driver, ())) - set(told)
    return tuple(each for each in CAPABILITIES.get(driver, told) if each not in lacking)


def driver_named_by(terminal: bool) -> str:
    """The first release's commands and records have no `driver`, only this flag."""
    return "claude-terminal" if terminal else "claude-sdk"
