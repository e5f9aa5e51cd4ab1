"""The one listening socket."""

import contextlib
import errno
import socket

from etabli.supervisor.setup.errors import SetupError


def listen(host: str, port: int, last_port: int | None) -> socket.socket:
    """With port 0, the port of a supervisor that died is tried first: that is where its tabs look."""
    if port == 0 and last_port:
        with contextlib.suppress(SetupError):
            return listen(host, last_port, None)
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=socket.SOMAXCONN)
    except UnicodeError as error:
        raise SetupError(f"The host {host} is not a valid name.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"Port {port} is already in use on {host}; choose another with --port."
            ) from error
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SetupError(f"Établi cannot listen on {host}, port {port}: {cause}.") from error
