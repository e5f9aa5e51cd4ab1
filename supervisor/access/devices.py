"""Paired devices. Only a hash of each credential is stored."""

import contextlib
import hashlib
import secrets
import time
from pathlib import Path

from msgspec import Struct, field

from etabli.protocol.limits import DEVICES
from etabli.protocol.refusals import Refusal
from etabli.supervisor.private_files import Versioned, read_stored, write_stored

_SEEN_PRECISION_SECONDS = 60


class Paired(Struct):
    id: str
    name: str
    sha256: str
    paired_at: float
    seen_at: float


class _Stored(Versioned):
    devices: list[Paired] = field(default_factory=list)


def digest(credential: str) -> str:
    """A credential is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(credential.encode()).hexdigest()


class Devices:
    def __init__(self, state: Path) -> None:
        self._file = state / "devices.json"
        self.paired = read_stored(self._file, _Stored, "unpairs every device").devices

    def add(self, name: str) -> tuple[Paired, str]:
        """And its credential."""
        if len(self.paired) >= DEVICES:
            raise Refusal("limit", f"{DEVICES} devices can be paired at most")
        credential, now = secrets.token_urlsafe(32), time.time()
        device = Paired(secrets.token_hex(4), name, digest(credential), now, now)
        self._save([*self.paired, device])
        return device, credential

    def remove(self, id: str) -> None:
        if all(device.id != id for device in self.paired):
            raise Refusal("unknown_device", id)
        self._save([device for device in self.paired if device.id != id])

    def holder_of(self, credential: str) -> Paired | None:
        sha256 = digest(credential)
        return next((device for device in self.paired if secrets.compare_digest(device.sha256, sha256)), None)

    def note_seen(self, device: Paired) -> None:
        if time.time() - device.seen_at > _SEEN_PRECISION_SECONDS:
            device.seen_at = time.time()
            with contextlib.suppress(Refusal):
                self._save(self.paired)

    def _save(self, paired: list[Paired]) -> None:
        write_stored(self._file, _Stored(devices=paired))
        self.paired = paired
