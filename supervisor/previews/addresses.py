"""Where previews are served: each on a port of its own, so at an origin that is never the page's.

By default a preview has the page's host name. It is then of the same site as the page, so that a browser
gives a framed preview its cookies.
"""

from urllib.parse import urlsplit

from etabli.protocol.limits import PREVIEWS
from etabli.protocol.refusals import Refusal
from etabli.supervisor.setup.settings import PORT_MARK, Settings


def _spelled(origin: str) -> str:
    """As a browser spells it, which is without the default port."""
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def as_source(origin: str) -> str:
    """The origin as a source of a content security policy. A policy cannot name an IPv6 address, so such an
    origin allows any host."""
    return "http: https:" if "[" in origin else origin


def _host_in(origin: str) -> str:
    host = urlsplit(origin).hostname or ""
    return f"[{host}]" if ":" in host else host


class PreviewAddresses:
    def __init__(self, settings: Settings, own_pages: list[str], public_page: str | None) -> None:
        """`own_pages` and `public_page` are the origins at which the service's page is served."""
        first = settings.first_preview_port
        # Zero stands for any free port.
        self.ports = [first and first + index for index in range(PREVIEWS)]
        self._pattern = settings.preview_url if public_page else None
        self._public_page = public_page
        self._pages = [public_page, *own_pages] if public_page else own_pages

    def page(self, origin: str | None) -> str:
        if origin is not None and origin not in self._pages:
            raise Refusal("no_preview", f"{origin} is not an address of this service")
        return origin or self._pages[0]

    def origin(self, page: str, port: int) -> str:
        if self._pattern and page == self._public_page:
            return _spelled(self._pattern.replace(PORT_MARK, str(port)))
        return _spelled(f"{urlsplit(page).scheme}://{_host_in(page)}:{port}")

    def collides_with_page(self, port: int) -> bool:
        return any(self.origin(page, port) in self._pages for page in self._pages)

    def frame_sources(self) -> str:
        """What the page may show in a frame."""
        named = self._public_page if self._pattern else None
        sources = [f"{_host_in(page)}:*" for page in self._pages if page != named]
        sources += [self.origin(named, port) for port in self.ports] if named else []
        # A service on 127.0.0.1 also answers to [::1], for tunnels. That alone must not widen the policy.
        is_ipv6 = "[" in self._pages[0]
        return " ".join(dict.fromkeys(as_source(each) for each in sources if is_ipv6 or "[" not in each))
