"""A scripted GitHub on a Unix socket, for the real `gh`. Its repository is a shop's bare remote."""

import http.server
import json
import re
import socketserver
import threading

from tests.support.files import executable

HOST = "github.forge.test"
HOME = f"https://{HOST}/acme/shop"
LOG = "2026-01-02T03:04:05.6789Z \x1b[31mFAIL\x1b[0m cart.test.js: expected 19.99\nPost job cleanup.\nnoise\n"


def check_run(name, conclusion, job):
    status = "COMPLETED" if conclusion else "IN_PROGRESS"
    address = f"{HOME}/actions/runs/1/job/{job}"
    return {
        "__typename": "CheckRun",
        "name": name,
        "status": status,
        "conclusion": conclusion,
        "detailsUrl": address,
    }


class Forge:
    def __init__(self, shop):
        self._shop = shop
        self.requests, self.checks, self.reviews, self.line_comments = [], [], [], []
        self.complaint = None
        socket = shop.home / "forge.sock"
        # `ssh` is this script, which serves the remote on disk.
        serve = f'for last; do :; done; exec git "$(echo "${{last%% *}}" | cut -c5-)" {shop.remote.path}'
        shop.main.git("config", "core.sshCommand", executable(shop.home / "forge-ssh", serve))
        shop.main.git("config", "ssh.variant", "simple")
        shop.main.git("remote", "set-url", "origin", f"git@{HOST}:acme/shop.git")
        self.config = shop.home / ".config/gh"
        self.config.mkdir(parents=True)
        (self.config / "config.yml").write_text(f"version: '1'\nhttp_unix_socket: {socket}\n")
        (self.config / "hosts.yml").write_text(f"{HOST}:\n  user: zoe\n  oauth_token: not-a-token\n")
        self._server = socketserver.ThreadingUnixStreamServer(str(socket), _Handler)
        self._server.forge, self._server.daemon_threads = self, True
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add_request(self, **fields):
        number = len(self.requests) + 1
        defaults = {"id": f"PR_{number}", "number": number, "url": f"{HOME}/pull/{number}", "state": "OPEN"}
        self.requests.append(defaults | {"headRepositoryOwner": {"login": "acme"}} | fields)
        return self.requests[-1]

    def _told(self, request):
        rollup = {"contexts": {"nodes": self.checks, "pageInfo": {"hasNextPage": False}}}
        head = self._shop.remote.git("rev-parse", "-q", "--verify", request["headRefName"], check=False)
        return {
            "headRefOid": head,
            "isDraft": request.get("draft", False),
            "statusCheckRollup": {"nodes": [{"commit": {"statusCheckRollup": rollup}}]},
            "reviewDecision": "CHANGES_REQUESTED" if self.reviews else None,
            "reviews": {"nodes": self.reviews},
            "comments": {"nodes": []},
        } | request

    def graphql(self, query, variables):
        if "createPullRequest" in query:
            if self.complaint:
                return {"errors": [{"message": self.complaint}]}
            return {"data": {"createPullRequest": {"pullRequest": self.add_request(**variables["input"])}}}
        if "pullRequests(" in query:
            branch = variables.get("headBranch") or variables.get("headRefName")
            states = variables.get("state") or variables.get("states") or ["OPEN", "MERGED", "CLOSED"]
            nodes = [
                self._told(each)
                for each in reversed(self.requests)
                if each["headRefName"] == branch and each["state"] in states
            ]
            found = {"pullRequests": {"nodes": nodes, "totalCount": len(nodes)}}
        elif "pullRequest(" in query:
            found = {"pullRequest": self._told(self.requests[variables["pr_number"] - 1])}
        elif "repository(" in query:
            found = {"id": "R_1", "name": "shop", "owner": {"login": "acme"}, "viewerPermission": "WRITE"}
            found["defaultBranchRef"] = {"name": "main"}
        else:
            return {"data": {}}
        alias = re.search(r"(\w+): repository\(", query)
        return {"data": {alias[1] if alias else "repository": found}}

    def get(self, path):
        if re.fullmatch(r"/api/v3/repos/acme/shop/pulls/\d+/comments\?per_page=100", path):
            return self.line_comments
        return LOG if re.fullmatch(r"/api/v3/repos/acme/shop/actions/jobs/\d+/logs", path) else None


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(self.server.forge.get(self.path))

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._answer(self.server.forge.graphql(asked["query"], asked.get("variables") or {}))

    def _answer(self, value):
        body = (value if isinstance(value, str) else json.dumps(value)).encode()
        self.send_response(404 if value is None else 200)
        self.send_header("Content-Type", "text/plain" if isinstance(value, str) else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
