"""What a person must be told about a run or its agent, besides the conversation."""

import sys
from collections.abc import Iterator

from etabli.ops.output.terminal import inert, one_line
from etabli.protocol.replies.agents import AgentOffer
from etabli.protocol.run import Run
from etabli.protocol.state import Alert


def caveat_lines(holder: Run | AgentOffer) -> Iterator[str]:
    agent = holder.agent_title if isinstance(holder, Run) else holder.title
    for each in holder.caveats:
        if each.code == "may_not_ask":
            text = f"{agent} cannot be made to ask: it may run commands and change files unasked."
        else:
            text = f"{agent} asks before it acts, except for this: {each.subject.removesuffix('.')}."
        yield one_line(text)


def tell_caveats(holder: Run | AgentOffer) -> None:
    for line in caveat_lines(holder):
        print(line, file=sys.stderr)


def not_stored(kept_in: str) -> str:
    kept = f" Its text is kept in {inert(kept_in)}." if kept_in else ""
    return f"The run has not stored part of this conversation; its disk may be full.{kept}"


def warning(alert: Alert | None) -> str | None:
    """The sentence for an alert about something that is lost or ignored. None for the other alerts."""
    match alert:
        case Alert("not_stored", kept_in):
            return not_stored(kept_in)
        case Alert("images_lost"):
            return "A queued message has lost its images, so the queue is paused."
        case Alert("forgotten"):
            return "The agent may not remember the start of this conversation: its transcript has a gap."
        case Alert("held_back", files):
            return f"A change to {inert(files)} is held back until you stop the run, resume it and agree."
        case Alert("effort_dropped", why):
            return f"The effort that you chose is not used: {inert(why)}."
        case Alert("settings_ignored", files):
            return (
                f"Claude Code ignores all of {inert(files)}, deny rules included; see `etabli doctor` there."
            )
    return None


def warn(alert: Alert | None) -> None:
    if text := warning(alert):
        print(text, file=sys.stderr)
