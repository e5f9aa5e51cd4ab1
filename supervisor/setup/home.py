"""Where one instance of Établi keeps its files, and how its clients find it."""

import contextlib
import errno
import os
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import msgspec

from etabli.protocol.private.disk import open_private, set_aside, write_private
from etabli.protocol.private.run_folder import runs_folder
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.private_files import is_locked, make_folder, try_lock

# How long to wait for the lock. A supervisor that was just killed, or a client that checks whether one runs,
# holds it for a moment.
_LOCK_PATIENCE_SECONDS = 1
_SECRET_BYTES = 32
# Holds the descriptors of the lock and the listening socket, which stay open across a reload so that no
# other process can take either.
INHERITED_VARIABLE = "ETABLI_INHERITED"


class Home:
    def __init__(self, config: Path, state: Path) -> None:
        self.config = config
        self.state = state
        self.config_file = config / "config.toml"
        self.runs = runs_folder(state)
        self.secret_file = state / "secret"
        # Where a service that neither a terminal nor systemd has started writes its output.
        self.log_file = state / "service.log"
        self._lock_file = state / "supervisor.lock"
        self._address_file = state / "address.json"
        self._stop_file = state / "stopped"

    @classmethod
    def find(cls) -> Self:
        if chosen := os.environ.get("ETABLI_HOME"):
            path = Path(chosen).expanduser().absolute()
            return cls(path, path)
        import platformdirs

        # Not the runtime folder: it is emptied at logout, and differs between a desktop, ssh and cron.
        return cls(platformdirs.user_config_path("etabli"), platformdirs.user_state_path("etabli"))

    @property
    def demo(self) -> "Home":
        """The demo's own files, so that it can run beside the real service and never adopts its runs."""
        return Home(self.config, self.state / "demo")

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "; free some space on its disk" if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
            raise SetupError(
                f"The state folder {self.state} cannot be used: {error.strerror}{remedy}."
            ) from error

    def lock(self) -> int:
        """Makes this process the one supervisor of this home, for as long as the descriptor is open."""
        with self.writing():
            make_folder(self.state)
            make_folder(self.runs)
            descriptor = open_private(self._lock_file)
        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while not try_lock(descriptor):
            if time.monotonic() > deadline:
                os.close(descriptor)
                address = self.address()
                where = f" at {address.url} (pid {address.pid})" if address else f" from {self.state}"
                raise SetupError(
                    f"Établi is already running{where}; `etabli url` prints its sign-in address."
                )
            time.sleep(0.02)
        return descriptor

    def is_served(self) -> bool:
        try:
            with self._lock_file.open("rb") as file:
                return is_locked(file.fileno())
        except OSError:
            return False

    def address(self) -> Address | None:
        """Where the supervisor listens. If there is none, where the last one did."""
        if (published := self.published_address()) or not self.is_served():
            return published
        from etabli.supervisor.setup.unpublished import address_of_holder

        return address_of_holder(self._lock_file)

    def published_address(self) -> Address | None:
        try:
            return msgspec.json.decode(self._address_file.read_bytes(), type=Address)
        except (OSError, ValueError):
            return None

    def publish(self, address: Address) -> None:
        if address != self.published_address():
            with self.writing():
                write_private(self._address_file, msgspec.json.encode(address))

    def withdraw(self) -> None:
        """Removes the address. The file's disk space is kept, so that a full disk can take the next one."""
        try:
            set_aside(self._address_file)
        except OSError:
            with contextlib.suppress(OSError):
                self._address_file.unlink()

    def note_stop(self, *, is_stopped: bool) -> None:
        """Records a deliberate stop, so that a hub restarts a service that has crashed but not one that a
        person has stopped."""
        with contextlib.suppress(OSError):
            if is_stopped:
                os.close(open_private(self._stop_file))
            else:
                self._stop_file.unlink()

    def was_stopped_since(self, when: float) -> bool:
        try:
            return self._stop_file.stat().st_mtime > when
        except OSError:
            return False

    def secret(self) -> str:
        if secret := self._undamaged_secret():
            return secret
        address = self.address()
        remedy = f"`kill -HUP {address.pid}`, then start" if address and self.is_served() else "start"
        raise SetupError(
            f"{self.secret_file} is missing or damaged; {remedy} the service again, which keeps its runs "
            "and makes a new secret."
        )

    def ensure_secret(self) -> str:
        """Makes a secret if there is none. It is stored, so that tabs rejoin after a restart."""
        with self.writing():
            if not self._undamaged_secret():
                with contextlib.suppress(OSError):
                    set_aside(self.secret_file)
                write_private(self.secret_file, secrets.token_urlsafe(_SECRET_BYTES).encode())
            if self.secret_file.stat().st_mode & 0o077:
                self.secret_file.chmod(0o600)
        return self.secret()

    def has_damaged_secret(self) -> bool:
        return not self._undamaged_secret() and self.secret_file.exists()

    def _undamaged_secret(self) -> str | None:
        """A power cut can leave the file cut short, or full of zeros that anyone could guess."""
        with self.writing(), contextlib.suppress(FileNotFoundError, UnicodeError):
            secret = self.secret_file.read_text(encoding="utf-8-sig").strip()
            return secret if len(secret) >= _SECRET_BYTES and secret.isprintable() else None
        return None
