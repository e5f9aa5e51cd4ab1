"""Two checks before any data: the Host, against DNS rebinding, and the Origin, against other pages."""

import re
from urllib.parse import urlsplit

from etabli.supervisor.setup.address import Address, is_loopback

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def _origin(scheme: str, authority: str) -> str:
    """The origin as a browser spells it, which is without the default port."""
    return f"{scheme}://{authority.lower().removesuffix(':443' if scheme == 'https' else ':80')}"


class OriginCheck:
    def __init__(self, address: Address, public_url: str | None = None) -> None:
        self._url = address.url
        own = {address.authority.lower()}
        if is_loopback(address.local_host):
            own |= {f"{name}:{address.port}" for name in _LOOPBACK_NAMES}
        self._own_hosts = own | {host.removesuffix(":80") for host in own}
        public = urlsplit(public_url or "")
        self.prefix = public.path.rstrip("/")
        self.public_origin = _origin(public.scheme, public.netloc) if public_url else None
        # A proxy can send the public Host, with or without its port, or our own.
        bare = re.sub(r":\d+$", "", public.netloc)
        default = f"{bare}:{443 if public.scheme == 'https' else 80}"
        self._public_hosts = {public.netloc, bare, default} if public_url else set()

    def own_origins(self) -> list[str]:
        """The page's origins, except that of `public_url`. The first is the service's address."""
        others = (_origin(scheme, host) for scheme in ("http", "https") for host in sorted(self._own_hosts))
        return list(dict.fromkeys([_origin("http", urlsplit(self._url).netloc), *others]))

    def refusal(self, host: str, origins: list[str], *, is_tls: bool) -> str | None:
        """None if the request may pass. No Origin is fine: a browser always sends one for a websocket."""
        host = host.lower()
        if host not in self._own_hosts | self._public_hosts:
            return f"This service does not answer to that Host. Open it at {self._url}, or set public_url."
        own_origin = _origin("https" if is_tls else "http", host) if host in self._own_hosts else None
        if any(origin.lower() not in (own_origin, self.public_origin) for origin in origins):
            return "This service answers only its own page, and that Origin is another."
        return None
