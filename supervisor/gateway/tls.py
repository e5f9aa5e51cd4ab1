"""TLS with the user's own certificate, on the same port as this machine's plain connections."""

from __future__ import annotations

import socket
import ssl
from urllib.parse import urlsplit

import trio

from etabli.protocol.limits import HANDSHAKE_SECONDS
from etabli.supervisor.setup.address import is_loopback
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import Settings

_TLS_HANDSHAKE = b"\x16"


def unencrypted(settings: Settings) -> str | None:
    """Names the setting that would send data over a network in plain text, if there is one."""
    if not is_loopback(settings.host) and not settings.tls_cert:
        return "listening beyond loopback"
    public = urlsplit(settings.public_url or "")
    return "public_url is" if public.scheme == "http" and not is_loopback(public.hostname or "") else None


def load_certificate(settings: Settings) -> ssl.SSLContext | None:
    if settings.tls_cert is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    files = " and ".join(filter(None, (settings.tls_cert, settings.tls_key)))
    try:
        # With no password given, OpenSSL would ask for one on the terminal.
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except ssl.SSLError as error:
        raise SetupError(f"{files} must hold a PEM certificate and its key, without a password.") from error
    except OSError as error:
        raise SetupError(f"{files} cannot be read: {error.strerror}.") from error
    return context


async def secured(stream: trio.SocketStream, context: ssl.SSLContext) -> trio.abc.Stream:
    """Wraps the stream in TLS. If the client speaks plain HTTP, returns the stream as it is."""
    with trio.fail_after(HANDSHAKE_SECONDS):
        if await stream.socket.recv(1, socket.MSG_PEEK) != _TLS_HANDSHAKE:
            return stream
        secure = trio.SSLStream(stream, context, server_side=True, https_compatible=True)
        await secure.do_handshake()
    return secure


def stays_on_this_machine(stream: trio.SocketStream) -> bool:
    peer = stream.socket.getpeername()[0]
    return is_loopback(peer) or bool(peer == stream.socket.getsockname()[0])
