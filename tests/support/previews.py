"""A browser of previews, in plain HTTP."""

import http.client
import sys
from urllib.parse import urlsplit

from tests.support import mirror
from tests.support.waiting import PATIENCE

MIRROR = f"{sys.executable} {mirror.__file__}"


def fetch(url, body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("POST" if body else "GET", url.removeprefix(f"http://{parts.netloc}"), body, named)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def sign_in(url):
    return fetch(url).headers["Set-Cookie"].partition(";")[0]
