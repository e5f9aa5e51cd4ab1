"""A push service of the test's own, on loopback, with the keys of a browser that subscribed to it."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.receive(self.path[1:], self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/slow":
            self.server.closing.wait()
        self.send_response(int(self.path[1:]) if self.path[1:].isdigit() else 201)
        self.end_headers()

    def log_message(self, *_):
        pass


class PushService(ThreadingHTTPServer):
    """An endpoint named by a status answers with it, and the one named `slow` never does."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        self.headers = None
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._received = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def subscription(self, name):
        public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {"endpoint": f"{self.url}/{name}", "p256dh": _encoded(public), "auth": _encoded(self._auth)}

    def receive(self, name, headers, body):
        self.headers = headers
        self._received.append((name, http_ece.decrypt(body, private_key=self._key, auth_secret=self._auth)))

    def messages(self, name):
        return [json.loads(text) for to, text in self._received if to == name]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
