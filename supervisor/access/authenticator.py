"""Admits clients by the secret, a device's credential or a pairing code, and disconnects revoked ones."""

import contextlib
import hmac
import math
import re
import secrets
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.commands import Hello
from etabli.protocol.limits import FAILED_ATTEMPTS_PER_MINUTE, PAIRING_SECONDS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.access.devices import Devices, Paired, digest

log = structlog.get_logger()

# Fifty bits that can be read off a screen and typed: no 0, 1, I or O.
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_CODE_HALF = 5
_NAME_CHARS = 60
_JOINERS_AND_SPACES = "\u00a0\u200c\u200d\u202f"
_PENALTY_SECONDS = 3


class Identity(NamedTuple):
    # The id of the device, or a hash of the secret, with which the client signed in.
    holder: str
    calls_itself: str
    device: Paired | None = None
    # The device's new credential, set only on the connection that paired it.
    credential: str | None = None
    # The features that the client's hello has named.
    features: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.device.name if self.device else self.calls_itself


def _tidy(name: str) -> str:
    """Drops unprintable characters, except for joiners and non-breaking spaces, which names do use."""
    return "".join(each for each in name if each.isprintable() or each in _JOINERS_AND_SPACES).strip()[
        :_NAME_CHARS
    ]


def _letters(code: str) -> bytes:
    return re.sub(r"[\s-]", "", code).upper().encode()


def _was_revoked() -> Refusal:
    """Has the sentence of `revoked` but the code `bad_token`, which every client takes to mean that it is
    signed out."""
    return Refusal.of(replace(Refusal("revoked").problem, code="bad_token", subject="revoked"))


class _Failures:
    """Counts failed attempts of all clients together, since behind a proxy they share one address."""

    def __init__(self) -> None:
        self._times: deque[float] = deque([-math.inf], FAILED_ATTEMPTS_PER_MINUTE)

    def add(self) -> None:
        self._times.append(trio.current_time())

    def are_too_many(self) -> bool:
        return self._times[0] > trio.current_time() - 60


class Authenticator:
    def __init__(self, secret: str, devices: Devices) -> None:
        self.devices = devices
        self._secret = secret
        self._secret_holder = digest(secret)[:16]
        self._code: tuple[str, float] | None = None
        self._wrong_codes, self._wrong_tokens = _Failures(), _Failures()
        self._connections: dict[str, set[trio.CancelScope]] = defaultdict(set)

    def holders(self) -> set[str]:
        return {self._secret_holder, *(device.id for device in self.devices.paired)}

    def new_code(self) -> str:
        """Makes a pairing code. This voids the last one, and forgets the failed attempts at it."""
        halves = ["".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_HALF)) for _ in range(2)]
        self._code, self._wrong_codes = ("".join(halves), trio.current_time() + PAIRING_SECONDS), _Failures()
        return "-".join(halves)

    def cancel_code(self, code: str) -> None:
        if self._code and _letters(code) == self._code[0].encode():
            self._code = None

    async def admit(self, hello: Hello) -> Identity:
        return (await self._identify(hello))._replace(features=hello.features)

    async def _identify(self, hello: Hello) -> Identity:
        name = _tidy(hello.device)
        if hello.pair is not None:
            return self._pair(hello.pair, name or "Device")
        if hmac.compare_digest(hello.token.encode(), self._secret.encode()):
            return Identity(self._secret_holder, name)
        if device := self.devices.holder_of(hello.token):
            return Identity(device.id, name, device)
        if self.devices.was_revoked(hello.token):
            raise _was_revoked()
        # A right token is never held up, so that nobody can lock its owner out.
        if self._wrong_tokens.are_too_many():
            await trio.sleep(_PENALTY_SECONDS)
        self._wrong_tokens.add()
        raise Refusal("bad_token")

    @contextlib.contextmanager
    def connected(self, identity: Identity) -> Iterator[trio.CancelScope]:
        """Yields a scope for the connection, which is cancelled if the identity is revoked."""
        with trio.CancelScope() as scope:
            self._connections[identity.holder].add(scope)
            if identity.holder not in self.holders():
                scope.cancel()
            try:
                yield scope
            finally:
                self._connections[identity.holder].discard(scope)
                if identity.device:
                    self.devices.note_seen(identity.device)

    def is_connected(self, device: str) -> bool:
        return bool(self._connections.get(device))

    def rename(self, device: str, name: str) -> None:
        if not (name := _tidy(name)):
            raise Refusal("bad_message", "a device's name cannot be empty")
        self.devices.rename(device, name)

    def revoke(self, device: str) -> None:
        self.devices.remove(device)
        self._code = None  # The revoked device may have asked for this code, and could pair again with it.
        for scope in self._connections[device]:
            scope.cancel()
        log.info("device revoked", device=device)

    def _pair(self, typed: str, name: str) -> Identity:
        if self._wrong_codes.are_too_many():
            raise Refusal("too_many_attempts")
        code, expiry = self._code or ("", -math.inf)
        is_right = hmac.compare_digest(_letters(typed), code.encode())
        if not is_right or trio.current_time() > expiry:
            self._wrong_codes.add()
            raise Refusal("bad_code")
        device, credential = self.devices.add(name)
        self._code = None
        log.info("device paired", device=device.id)
        return Identity(device.id, name, device, credential)
