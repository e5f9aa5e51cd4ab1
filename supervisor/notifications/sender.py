"""Makes the VAPID key, or posts push messages. It is a process apart, since its libraries are heavy."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from py_vapid.utils import b64urlencode
from pywebpush import WebPushException, webpush

_SECONDS = 10
# VAPID requires a contact address, and some push services refuse `localhost`. example.com is reserved, so
# this is nobody's address.
_CONTACT = "mailto:etabli@example.com"
# How long the push service keeps a message for a device that is off.
_KEPT_SECONDS = 12 * 3600


def _new_key() -> dict[str, str]:
    key = Vapid()
    key.generate_keys()
    public = key.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return {"private_key": key.private_pem().decode(), "public_key": b64urlencode(public)}


def _post(job: dict[str, Any], subscription: dict[str, Any], content: object) -> int | str | None:
    """Returns None on success, or else the HTTP status or the cause of the failure."""
    session = requests.Session()
    session.max_redirects = 0
    try:
        webpush(
            subscription,
            json.dumps(content, ensure_ascii=False),
            vapid_private_key=Vapid.from_pem(job["key"].encode()),
            vapid_claims={"sub": _CONTACT},
            timeout=_SECONDS,
            ttl=_KEPT_SECONDS,
            headers={"Urgency": "high"},
            requests_session=session,
        )
    except requests.Timeout:
        return f"no answer within {_SECONDS} s"
    except requests.RequestException:
        return "it cannot be reached"
    except (WebPushException, ValueError, LookupError) as error:
        return getattr(error, "status_code", None) or "the subscription's keys are not valid"
    return None


def _send(job: dict[str, Any]) -> list[int | str | None]:
    with ThreadPoolExecutor(len(job["messages"]) or 1) as pool:
        return list(pool.map(lambda message: _post(job, *message), job["messages"]))


if __name__ == "__main__":
    json.dump(_new_key() if sys.argv[1] == "key" else _send(json.loads(sys.stdin.buffer.read())), sys.stdout)
