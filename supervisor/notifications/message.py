"""Makes notifications, and the message in which one leaves the service."""

from collections.abc import Mapping
from pathlib import PurePath
from urllib.parse import urlencode

from etabli.protocol.agents import short_title_of
from etabli.protocol.events import Notification
from etabli.protocol.replies.devices import Occasion
from etabli.protocol.run import Run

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


def address_of(screen: str, **query: str | None) -> str:
    """A link to a screen of the page, from its root. The screen of a run is named by the empty string."""
    return f"{screen}?{urlencode({key: value for key, value in query.items() if value})}"


def about_run(occasion: Occasion, run: Run, text: str, request: str | None = None) -> Notification:
    address = address_of("", run=run.run, session=run.session, request=request)
    return Notification(occasion, run.run, request, address, PurePath(run.cwd).name, text, run.agent)


def about_schedule(schedule: str, folder: str, text: str) -> Notification:
    address = address_of("schedules", schedule=schedule)
    return Notification("schedule", None, None, address, PurePath(folder).name, text, schedule=schedule)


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
