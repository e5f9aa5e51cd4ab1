"""What the proxy changes in headers, so that a development server sees a browser of its own machine.

Cookies are not kept apart by port, so a browser sends the cookie of every preview to each. None is passed on,
and no server can set one.
"""

import re
from collections.abc import Iterator

import h11

from etabli.supervisor.gateway.exchange import Headers, is_websocket, value_of, values_of
from etabli.supervisor.previews.addresses import as_source
from etabli.supervisor.previews.preview import Visitor

COOKIE_PREFIX = "etabli-preview-"

_OF_ONE_HOP = {"connection", "keep-alive", "proxy-authorization", "proxy-connection", "te", "upgrade"}
# Added by a proxy in front of us. They can hold its credentials, and they contradict the Host that we send.
_OF_A_PROXY = re.compile(r"forwarded|x-forwarded-.*|x-real-ip|tailscale-.*|cf-access-.*")
# X-Frame-Options would keep the pane empty. The others would apply to every port of the host, ours too.
_NOT_FOR_A_PREVIEW = {"x-frame-options", "strict-transport-security", "alt-svc"}
_FRAME_ANCESTORS = re.compile(r"(?:^|(?<=[;,]))\s*frame-ancestors\b[^;,]*;?", re.IGNORECASE)
_DOMAIN = re.compile(r";\s*domain\s*=[^;]*", re.IGNORECASE)
_LOOPBACK = r"http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])"


def _cookies(request: h11.Request) -> list[str]:
    return [
        each.strip() for line in values_of(request, b"cookie") for each in line.split(";") if each.strip()
    ]


def cookies_named(request: h11.Request, name: str) -> list[str]:
    return [each.partition("=")[2] for each in _cookies(request) if each.startswith(f"{name}=")]


def is_from_another_page(request: h11.Request, visitor: Visitor) -> bool:
    """A page on another port of the host is of the same site, so its requests come with the cookie."""
    site = value_of(request, b"sec-fetch-site")
    if site in ("same-origin", "none"):
        return False
    is_link = request.method == b"GET" and value_of(request, b"sec-fetch-mode") == "navigate"
    return bool(site and not is_link) or any(each != visitor.origin for each in values_of(request, b"origin"))


def _passed_on(message: h11.Request | h11.Response | h11.InformationalResponse) -> Iterator[tuple[str, str]]:
    is_chunked = bool(value_of(message, b"transfer-encoding"))
    for name, value in message.headers:
        if name.decode() not in _OF_ONE_HOP and not (is_chunked and name == b"content-length"):
            yield name.decode(), value.decode("latin-1")


def for_server(request: h11.Request, visitor: Visitor, port: int) -> Headers:
    local = f"localhost:{port}"
    headers = [("Host", local)]
    for name, value in _passed_on(request):
        if name in ("origin", "referer"):
            headers.append((name, value.replace(visitor.origin, f"http://{local}", 1)))
        elif name not in ("host", "cookie") and not _OF_A_PROXY.fullmatch(name):
            headers.append((name, value))
    if cookies := [each for each in _cookies(request) if not each.startswith(COOKIE_PREFIX)]:
        headers.append(("Cookie", "; ".join(cookies)))
    if is_websocket(request):
        return [*headers, ("Connection", "Upgrade"), ("Upgrade", "websocket")]
    return [*headers, ("Connection", "close")]


def for_browser(response: h11.Response | h11.InformationalResponse, visitor: Visitor, port: int) -> Headers:
    headers = []
    for name, value in _passed_on(response):
        if name == "location":
            headers.append((name, re.sub(rf"^{_LOOPBACK}:{port}(?![^/?#])", visitor.origin, value)))
        elif name == "content-security-policy":
            headers.append((name, _FRAME_ANCESTORS.sub("", value).strip()))
        elif name == "set-cookie":
            headers += [] if COOKIE_PREFIX in value else [(name, _DOMAIN.sub("", value))]
        elif name not in _NOT_FOR_A_PREVIEW:
            headers.append((name, value))
    if response.status_code == 101:
        return [*headers, ("Connection", "Upgrade"), ("Upgrade", "websocket")]
    return [*headers, ("Content-Security-Policy", f"frame-ancestors 'self' {as_source(visitor.page)}")]
