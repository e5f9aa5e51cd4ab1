"""What leaves the service in a notification."""

from collections.abc import Mapping

from etabli.protocol.events import Notification
from etabli.protocol.replies.devices import Occasion

_TITLES: dict[Occasion, str] = {
    "waiting": "Claude is waiting for you",
    "finished": "Claude has finished",
    "failed": "A run has failed",
    "schedule": "A schedule needs you",
    "test": "Notifications work",
}
# A push message holds 4 kB.
_BODY_CHARS = 300


def message(
    notification: Notification, titles: Mapping[Occasion, str], *, details: bool
) -> dict[str, object]:
    """Without details, it names nothing but ids."""
    body = " · ".join(filter(None, (notification.folder, notification.text))) if details else ""
    return {
        "version": 1,
        "occasion": notification.occasion,
        "title": titles.get(notification.occasion) or _TITLES[notification.occasion],
        "body": body[:_BODY_CHARS],
        "run": notification.run,
        "request": notification.request,
    }
