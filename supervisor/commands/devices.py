"""Commands that pair devices, and that say who is to be notified."""

import time
from dataclasses import dataclass

from etabli.protocol import commands
from etabli.protocol.handlers import handles
from etabli.protocol.limits import CONNECTIONS, PAIRING_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.devices import Device, NotificationLog, Pairing, PublicKey, Subscribed
from etabli.supervisor.access.authenticator import Authenticator
from etabli.supervisor.commands.client import Client
from etabli.supervisor.hub.looks import Looks
from etabli.supervisor.notifications.delivery import Delivery
from etabli.supervisor.notifications.notifier import Notifier


@dataclass
class DeviceCommands:
    authenticator: Authenticator
    notifier: Notifier
    delivery: Delivery
    looks: Looks
    url: str
    is_public: bool

    @handles(commands.StartPairing)
    def start_pairing(self, _: commands.StartPairing) -> Pairing:
        import segno

        code = self.authenticator.new_code()
        # The code goes in the fragment, which neither a browser nor a proxy logs.
        url = f"{self.url}#pair={code}"
        qr = segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)
        return Pairing(code, url, qr, time.time() + PAIRING_SECONDS, self.is_public)

    @handles(commands.CancelPairing)
    def cancel_pairing(self, command: commands.CancelPairing) -> None:
        self.authenticator.cancel_code(command.code)

    @handles(commands.ListDevices)
    def list_devices(self, _: commands.ListDevices) -> list[Device]:
        is_connected, is_pushed = self.authenticator.is_connected, self.delivery.push.reaches
        return [
            Device(
                each.id, each.name, each.paired_at, each.seen_at, is_connected(each.id), is_pushed(each.id)
            )
            for each in self.authenticator.devices.paired
        ]

    @handles(commands.RenameDevice)
    def rename_device(self, command: commands.RenameDevice) -> None:
        self.authenticator.rename(command.device, command.name)

    @handles(commands.RevokeDevice)
    def revoke_device(self, command: commands.RevokeDevice) -> None:
        self.authenticator.revoke(command.device)

    @handles(commands.Look)
    def look(self, command: commands.Look, client: Client) -> None:
        if client.machine is None:
            self.delivery.tabs.add(client.subscriber.reply)
        self.notifier.look(client, command)
        client.cleanups["notifications"] = lambda: self.delivery.tabs.discard(client.subscriber.reply)
        client.cleanups["look"] = lambda: self.notifier.look(client, None)
        self.looks.look(client, command)
        client.cleanups["look elsewhere"] = lambda: self.looks.look(client, None)

    @handles(commands.LookFor)
    def look_for(self, command: commands.LookFor, client: Client) -> None:
        name, viewer = f"look for {command.viewer}", (client, command.viewer)
        if name not in client.cleanups and len(client.cleanups) >= CONNECTIONS:
            raise Refusal("limit", f"a hub looks for {CONNECTIONS} people at most")
        client.cleanups[name] = lambda: self.notifier.look(viewer, None)
        if not command.gone:
            self.notifier.look(viewer, commands.Look(command.run, command.inbox))
        # Forget a viewer who looks at nothing here: the hub will not mention them again, even when they
        # leave.
        if command.gone or not (command.run or command.inbox):
            client.cleanups.pop(name)()

    @handles(commands.ReadNotifications)
    async def read_notifications(self, command: commands.ReadNotifications) -> NotificationLog:
        return await self.delivery.logbook.read(command.after)

    @handles(commands.PushKey)
    async def push_key(self, _: commands.PushKey) -> PublicKey:
        return PublicKey(await self.delivery.push.public_key())

    @handles(commands.Subscribe)
    def subscribe(self, command: commands.Subscribe, client: Client) -> Subscribed:
        return Subscribed(expired=not self.delivery.push.subscribe(command, client.identity.holder))

    @handles(commands.Unsubscribe)
    def unsubscribe(self, command: commands.Unsubscribe) -> None:
        self.delivery.push.unsubscribe(command.endpoint)

    @handles(commands.TestNotification)
    async def test_notification(self, command: commands.TestNotification) -> None:
        await self.delivery.test(command.endpoint)
