"""What the two ends of a link agree on, besides HTTP/2.

The path of a channel is one of two. On CLIENT, the far end opens a websocket to its service and says hello
with its own secret; the channel then carries that socket's frames. On PORT, it carries the bytes of a TCP
connection to a server of a run.
"""

from collections.abc import Iterable
from urllib.parse import urlencode

# The far end prints this once its service answers. All before it comes from the shell's start-up files.
MARK = b"\0etabli link 1\0"

CLIENT = "/client"
PORT = "/port"


def client_path(device: str, features: Iterable[str]) -> str:
    return f"{CLIENT}?{urlencode({'device': device, 'features': ' '.join(features)})}"


def port_path(run: str, port: int) -> str:
    return f"{PORT}?{urlencode({'run': run, 'port': port})}"
