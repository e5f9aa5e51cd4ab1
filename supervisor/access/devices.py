"""Paired devices. Only a hash of each credential is stored."""

import contextlib
import hashlib
import secrets
import time
from pathlib import Path

from msgspec import Struct, field

from etabli.protocol.limits import DEVICES
from etabli.protocol.refusals import Refusal
from etabli.supervisor.setup.private_files import StoredFile, Versioned

_SEEN_PRECISION_SECONDS = 60


class Paired(Struct):
    id: str
    name: str
    sha256: str
    paired_at: float
    seen_at: float


class _Stored(Versioned):
    devices: list[Paired] = field(default_factory=list)
    # The hashes of the latest revoked devices, so that one that was offline learns why it is refused.
    revoked: list[str] = field(default_factory=list)


def digest(credential: str) -> str:
    """A credential is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(credential.encode()).hexdigest()


class Devices:
    def __init__(self, state: Path) -> None:
        self._file = StoredFile(state / "devices.json", _Stored, "unpairs every device")

    @property
    def paired(self) -> list[Paired]:
        return self._file.content.devices

    def add(self, name: str) -> tuple[Paired, str]:
        """Returns the device and its credential."""
        if len(self.paired) >= DEVICES:
            raise Refusal("limit", f"{DEVICES} devices can be paired at most")
        credential, now = secrets.token_urlsafe(32), time.time()
        device = Paired(secrets.token_hex(4), name, digest(credential), now, now)
        self._file.update(devices=[*self.paired, device])
        return device, credential

    def rename(self, id: str, name: str) -> None:
        device = self._find(id)
        # Changed in place, so that the device's open connections show the new name.
        before, device.name = device.name, name
        try:
            self._file.update(devices=self.paired)
        except Refusal:
            device.name = before
            raise

    def remove(self, id: str) -> None:
        revoked = [*self._file.content.revoked, self._find(id).sha256][-DEVICES:]
        self._file.update(devices=[each for each in self.paired if each.id != id], revoked=revoked)

    def was_revoked(self, credential: str) -> bool:
        return digest(credential) in self._file.content.revoked

    def holder_of(self, credential: str) -> Paired | None:
        sha256 = digest(credential)
        return next((device for device in self.paired if secrets.compare_digest(device.sha256, sha256)), None)

    def note_seen(self, device: Paired) -> None:
        if time.time() - device.seen_at > _SEEN_PRECISION_SECONDS:
            device.seen_at = time.time()
            with contextlib.suppress(Refusal):
                self._file.update(devices=self.paired)

    def _find(self, id: str) -> Paired:
        for device in self.paired:
            if device.id == id:
                return device
        raise Refusal("unknown_device", id)
