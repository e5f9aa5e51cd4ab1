"""What leaves the service in a notification."""

from collections.abc import Mapping

from etabli.protocol.agents import short_title_of
from etabli.protocol.events import Notification
from etabli.protocol.replies.devices import Occasion

_TITLES: dict[Occasion, str] = {
    "waiting": "{agent} is waiting for you",
    "reminder": "{agent} is still waiting for you",
    "blocking": "A waiting request holds up another run",
    "finished": "{agent} has finished",
    "failed": "A run has failed",
    "schedule": "A schedule needs you",
    "limited": "A run has reached a usage limit",
    "gave_up": "A run has given up on its usage limit",
    "over_budget": "A run has reached its spending cap",
    "test": "Notifications work",
}
# A push message holds 4 kB.
BODY_CHARS = 300
_AGENT_CHARS = 40


def message(
    notification: Notification, titles: Mapping[Occasion, str], *, details: bool
) -> dict[str, object]:
    """Without details, it names nothing but ids and the agent."""
    body = " · ".join(filter(None, (notification.folder, notification.text))) if details else ""
    title = titles.get(notification.occasion) or _TITLES[notification.occasion]
    return {
        "version": 1,
        "occasion": notification.occasion,
        "title": title.replace("{agent}", short_title_of(notification.agent)[:_AGENT_CHARS]),
        "body": body[:BODY_CHARS],
        "run": notification.run,
        "request": notification.request,
    }
