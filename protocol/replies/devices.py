"""Paired devices, and what a person who is away is told."""

from typing import Literal

from msgspec import Struct

Occasion = Literal[
    "waiting",
    "reminder",
    "blocking",
    "finished",
    "failed",
    "limited",
    "gave_up",
    "over_budget",
    "schedule",
    "test",
]


class LoggedNotification(Struct, frozen=True):
    """A notification as a hub reads it. It has no address, since a hub must not show a link that another
    machine has chosen."""

    number: int
    # An `Occasion`, or one of a later version.
    occasion: str
    run: str | None
    request: str | None
    schedule: str | None
    folder: str
    text: str


class NotificationLog(Struct, frozen=True):
    # What to pass as `after` next.
    last: int
    notifications: list[LoggedNotification]


class Device(Struct, frozen=True):
    id: str
    name: str
    paired_at: float
    seen_at: float
    connected: bool
    # Whether it gets notifications by Web Push.
    pushed: bool


class Pairing(Struct, frozen=True):
    code: str
    url: str
    # The address as a QR code: a `data:` address of an SVG image.
    qr: str
    expires_at: float
    # False if the service has no public address, so that only this machine or a tunnel can use it.
    public: bool


class PublicKey(Struct, frozen=True):
    key: str


class Subscribed(Struct, frozen=True):
    expired: bool
