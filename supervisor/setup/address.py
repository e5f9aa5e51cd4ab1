"""Where the service listens."""

import ipaddress
from typing import Annotated

import msgspec


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Address(msgspec.Struct, frozen=True, kw_only=True):
    version: int = 1
    host: str
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)]
    pid: int

    @property
    def local_host(self) -> str:
        """Where this machine reaches a service that listens on every address."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def authority(self) -> str:
        host = self.local_host
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.authority}/"

    def sign_in_url(self, secret: str) -> str:
        """Puts the secret in the fragment, which browsers neither send nor log."""
        return f"{self.url}#token={secret}"
