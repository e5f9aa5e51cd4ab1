"""A TCP link to a machine, between two network namespaces, which can stall, be cut or be slow.

Only the link is in the namespaces: a Unix socket leads from the far one back out to sshd. So the services
and the scripted model stay on the loopback that the test sees.
"""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from tests.support import programs
from tests.support.waiting import until

_NEAR, _FAR = "10.77.0.1", "10.77.0.2"
_HOLD = ["sh", "-c", "echo ready; exec cat"]
_RULES = "flush ruleset; add table ip link; add chain ip link in {{ type filter hook input priority 0; }}; {}"


def _entering(holder):
    user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
    return ["nsenter", "--target", str(holder.pid), "--net", *user]


class Network:
    def __init__(self, machine, round_trip=0.0):
        self._processes = []
        self._environment = {"PATH": f"{os.defpath}:/usr/sbin:/sbin"}
        own_user = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
        self._near = _entering(self._start_ready("unshare", *own_user, "--net", *_HOLD))
        far = self._start_ready(*self._near, "unshare", "--net", *_HOLD)
        self._far = _entering(far)
        self._lay_cable(far.pid)
        self._start_ready(*self._near, sys.executable, Path(__file__).with_name("wire.py"), round_trip / 2)
        way_out, socat = machine.folder / "sshd.sock", programs.find("socat")
        self._start(
            socat, f"UNIX-LISTEN:{way_out},fork,unlink-early", f"EXEC:{shlex.join(machine.sshd)},nofork"
        )
        self._start(*self._far, socat, "TCP-LISTEN:22,fork,nodelay", f"UNIX-CONNECT:{way_out}")
        until(lambda: way_out.exists() and ":0016 " in Path(f"/proc/{far.pid}/net/tcp").read_text())
        machine.reach_by([*self._near, socat, "-", f"TCP:{_FAR}:22,nodelay"])

    def stall(self, ends=("near", "far")):
        """Those ends get no packet, and nobody is told."""
        self._filter("add rule ip link in drop", ends)

    def cut(self):
        """Whoever sends is told that the connection is gone, as by a router that has restarted."""
        self._filter("add rule ip link in tcp flags & rst == 0 reject with tcp reset")

    def mend(self):
        self._filter("")

    def close(self):
        for process in self._processes:
            with process, contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def _lay_cable(self, far_pid):
        self._ip(
            self._near,
            "link add name near type veth peer name wire0",
            f"link add name wire1 type veth peer name far netns {far_pid}",
            *(f"link set {name} arp off up" for name in ("wire0", "wire1")),
        )
        for end, name, address in ((self._near, "near", _NEAR), (self._far, "far", _FAR)):
            self._ip(end, f"address add {address}/24 dev {name}", f"link set {name} up")

    def _ip(self, end, *commands):
        self._run([*end, "ip", "-batch", "-"], "\n".join(commands))

    def _filter(self, rule, ends=("near", "far")):
        for end in ends:
            self._run([*{"near": self._near, "far": self._far}[end], "nft", "-f", "-"], _RULES.format(rule))

    def _run(self, command, lines):
        subprocess.run(command, input=f"{lines}\n", text=True, env=self._environment, check=True)

    def _start(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(
            list(map(str, command)), env=self._environment, start_new_session=True, **pipes
        )
        self._processes.append(process)
        return process

    def _start_ready(self, *command):
        process = self._start(*command)
        assert process.stdout.readline() == b"ready\n", f"{command} needs root, or user namespaces"
        return process


def network_to(machine, round_trip=0.0):
    return contextlib.closing(Network(machine, round_trip))
