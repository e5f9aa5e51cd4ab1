"""Devices and notifications."""

from etabli.protocol.commands.base import HubCommand, Name, PathText
from etabli.protocol.replies.devices import Device, Occasion, Pairing, PublicKey, Subscribed


class StartPairing(HubCommand[Pairing], frozen=True):
    """Makes a pairing code, and voids the last one."""


class CancelPairing(HubCommand[None], frozen=True):
    """Voids that pairing code. A newer code, which another tab may be showing, stays valid."""

    code: Name


class ListDevices(HubCommand[list[Device]], frozen=True):
    """Lists the paired devices."""


class RenameDevice(HubCommand[None], frozen=True):
    """Renames a device. The name is cut to 60 characters."""

    device: Name
    name: Name


class RevokeDevice(HubCommand[None], frozen=True):
    """Signs a device out. Its connections get a `revoked` error, and are closed."""

    device: Name


class Look(HubCommand[None], frozen=True):
    """Says which run the person is looking at, or that they are looking at the inbox. What they see causes no
    notification for a minute. From then on, the connection gets `notification` events."""

    run: Name | None = None
    inbox: bool = False
    answered_by_hub = True


class PushKey(HubCommand[PublicKey], frozen=True):
    """Gives the VAPID public key."""


class Subscribe(HubCommand[Subscribed], frozen=True):
    """Asks for notifications by Web Push. `titles` are in the device's language, with `{agent}` for the
    agent's name. If the reply is `expired`, get a new subscription."""

    endpoint: PathText
    p256dh: Name
    auth: Name
    details: bool = False
    titles: dict[Occasion, Name] = {}


class Unsubscribe(HubCommand[None], frozen=True):
    """Ends a Web Push subscription."""

    endpoint: PathText


class TestNotification(HubCommand[None], frozen=True):
    """Sends a notification, and answers once it is delivered. Without `endpoint`, it tries the notification
    command."""

    endpoint: PathText | None = None
