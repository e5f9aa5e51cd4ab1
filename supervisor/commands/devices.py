"""Commands that pair devices, and that say who is to be notified."""

import time

import msgspec

from etabli.protocol import commands
from etabli.protocol.limits import PAIRING_SECONDS
from etabli.protocol.replies.devices import Device, Pairing
from etabli.supervisor.access.authenticator import Authenticator, Identity
from etabli.supervisor.notifications.delivery import Delivery
from etabli.supervisor.notifications.notifier import Notifier


class Away:
    def __init__(
        self, authenticator: Authenticator, delivery: Delivery, url: str, *, is_public: bool
    ) -> None:
        self.notifier = Notifier(delivery.send)
        self.delivery = delivery
        self._authenticator = authenticator
        self._url = url
        self._is_public = is_public

    async def obey(self, command: commands.DeviceCommand, identity: Identity) -> bytes:
        push = self.delivery.push
        value: object = None
        match command:
            case commands.StartPairing():
                value = self._pairing()
            case commands.CancelPairing():
                self._authenticator.cancel_code(command.code)
            case commands.ListDevices():
                value = [
                    Device(
                        each.id,
                        each.name,
                        each.paired_at,
                        each.seen_at,
                        self._authenticator.is_connected(each.id),
                        push.reaches(each.id),
                    )
                    for each in self._authenticator.devices.paired
                ]
            case commands.RenameDevice():
                self._authenticator.rename(command.device, command.name)
            case commands.RevokeDevice():
                self._authenticator.revoke(command.device)
            case commands.PushKey():
                value = {"key": await push.public_key()}
            case commands.Subscribe():
                value = {"expired": not push.subscribe(command, identity.holder)}
            case commands.Unsubscribe():
                push.unsubscribe(command.endpoint)
            case commands.TestNotification():
                await self.delivery.test(command.endpoint)
        return msgspec.json.encode(value)

    def _pairing(self) -> Pairing:
        import segno

        code = self._authenticator.new_code()
        # In the fragment, which neither a browser nor a proxy logs.
        url = f"{self._url}#pair={code}"
        qr = segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)
        return Pairing(code, url, qr, time.time() + PAIRING_SECONDS, self._is_public)
