"""What an agent asks a person, and the answers that it offers. Times are seconds since the epoch."""

from typing import Any, Literal

from msgspec import Struct

from etabli.protocol.modes import Mode
from etabli.protocol.thread import Verdict


class Grant(Struct, frozen=True):
    """One thing that *Always allow* would do, and for how long."""

    # In a terminal's dialog, only the label of the choice is known: `kind` is then `option`, and `value` is
    # that label.
    kind: Literal["rule", "directory", "mode", "option"]
    value: str
    scope: Literal["session", "project", "shared", "user"]


# How a call of a sandboxed run would go beyond its bounds: by leaving the sandbox, or by reaching a host.
Crossing = Literal["sandbox", "host"]


OptionKind = Literal["allow_once", "allow_always", "reject_once", "reject_always"]


class RequestOption(Struct, frozen=True):
    """One of the answers that the agent itself offers."""

    id: str
    label: str
    kind: OptionKind

    @property
    def decision(self) -> Verdict:
        return "allow" if self.kind == "allow_once" else "always" if self.kind == "allow_always" else "deny"


class Request(Struct, frozen=True, kw_only=True):
    id: str
    kind: Literal["permission", "question", "plan", "trust", "elicitation"]
    # For an `elicitation`, the MCP server that asks.
    tool: str
    input: dict[str, Any]
    # The key of `input` that holds the path or command, if the tool has one.
    target: str | None = None
    # The id of the call's item in the thread.
    call: str | None = None
    # The description of the subagent that asks.
    agent: str | None = None
    reason: str | None = None
    # Whether a Write would replace a file, and that file's text unless it is too large or is not text.
    overwrites: bool = False
    replaces: str | None = None
    # The file that would really be written, if the target is a link or lies behind one.
    leads_to: str | None = None
    # This request replaces an earlier one for the same call, whose file changed after it was shown.
    renewed: bool = False
    crosses: Crossing | None = None
    always: tuple[Grant, ...] = ()
    # Empty for an agent that offers no answers of its own.
    options: tuple[RequestOption, ...] = ()
    # The modes that can follow a plan.
    modes: tuple[Mode, ...] = ()
    # It is a terminal's dialog that Établi does not recognise, or cannot see whole. It can only be answered
    # in the terminal.
    only_in_terminal: bool = False
    asked_at: float
    # `limits.NEVER` if it has no deadline.
    expires_at: float
