"""A server that answers with the request that it got. As a script, it takes a host and a port."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Upgrade"]:
            self.wfile.write(b"HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nfirst\n")
            for line in self.rfile:
                self.wfile.write(line)
            return
        if self.path == "/silent":
            return
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.send_response(200)
        self.send_header("Location", f"http://localhost:{self.server.server_port}/next")
        self.send_header("Set-Cookie", "theirs=1; Domain=localhost; Path=/")
        self.send_header("Set-Cookie", "etabli-preview-1=forged")
        self.send_header("X-Frame-Options", "DENY")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'; img-src 'self'")
        self.end_headers()
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.wfile.write(json.dumps({"path": self.path, "headers": headers, "body": body.decode()}).encode())

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def mirror(host, port):
    return ThreadingHTTPServer((host, port), Mirror)


if __name__ == "__main__":
    server = mirror(sys.argv[1], int(sys.argv[2]))
    print("listening on", server.server_port, flush=True)
    server.serve_forever()
