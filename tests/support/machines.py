"""Another machine: an Établi with a home of its own, behind a real sshd that needs no port."""

import contextlib
import getpass
import os
import shlex
import subprocess
from pathlib import Path

import psutil

from tests.support import programs
from tests.support.instance import fresh_instance
from tests.support.tab import Tab
from tests.support.waiting import until

_SSHD_CONFIG = """\
HostKey {folder}/host_key
AuthorizedKeysFile {folder}/authorized_keys
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PidFile none
LogLevel QUIET
SetEnv {variables}
# sshd starts in the account's real home, whatever HOME is.
ForceCommand cd && exec "$SHELL" -c "$SSH_ORIGINAL_COMMAND"
"""

_SSH_CONFIG = """\
Host *
  User {user}
  HostKeyAlias far
  IdentityFile {folder}/key
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile {folder}/known_hosts
  GlobalKnownHostsFile /dev/null
  ProxyCommand {proxy}
"""


def make_key(path, passphrase=""):
    """Gives the public half."""
    path.unlink(missing_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", path], env={}, check=True)
    return path.with_suffix(".pub").read_text()


class Machine:
    """Every destination in `ssh_config` leads to it. Its PATH is sshd's bare one."""

    def __init__(self, instance, name):
        self.instance = instance
        self.name = name
        self.folder = instance.folder("ssh")
        self.ssh_config = self.folder / "config"
        self.sshd = [programs.find("sshd"), "-i", "-e", "-f", str(self.folder / "sshd_config")]
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        (self.folder / "known_hosts").write_text(f"far {make_key(self.folder / 'host_key')}")
        (self.folder / "authorized_keys").write_text(make_key(self.folder / "key"))
        self.log_in_with({name: value for name, value in instance.env.items() if name != "PATH"})
        self.reach_by(self.sshd)

    def log_in_with(self, variables):
        """Sets the environment of later connections."""
        self.variables = variables
        pairs = " ".join(f'"{name}={value}"' for name, value in variables.items())
        (self.folder / "sshd_config").write_text(_SSHD_CONFIG.format(folder=self.folder, variables=pairs))

    def reach_by(self, command):
        """Sets the command that carries later connections."""
        self._carrier = command
        self._write_ssh_config(command)

    def _write_ssh_config(self, command):
        written = self.ssh_config.with_suffix(".new")
        proxy = shlex.join(map(str, command))
        written.write_text(_SSH_CONFIG.format(user=getpass.getuser(), folder=self.folder, proxy=proxy))
        written.replace(self.ssh_config)

    def cut(self):
        """Ends the present connections, and lets no other through. `network.py` has the slower faults."""
        self._write_ssh_config(["false"])
        for process in self.instance.processes():
            if "--stdio" in process.command:
                with contextlib.suppress(psutil.Error):
                    process.kill()

    def mend(self):
        self._write_ssh_config(self._carrier)

    @property
    def choices(self):
        """The fields of `add_machine`."""
        where = {"ssh_config": str(self.ssh_config), "program": self.instance.executable}
        return {"name": self.name, "destination": f"{self.name}.test", **where}

    def join(self, hub):
        hub.tab().call("add_machine", **self.choices)
        return self

    def tab(self, hub, **options):
        """A client that comes through the hub."""
        return hub.tab(path=f"/machines/{self.name}/ws", **options)

    def row(self, hub, **fields):
        """What the hub says of it, once that has these values."""
        with contextlib.closing(Tab(hub.port, hub.secret)) as tab:

            def matching():
                row = next(each for each in tab.call("list_machines") if each["name"] == self.name)
                return fields.items() <= row.items() and row

            return until(matching, lambda: f"{fields} in {tab.call('list_machines')}")


@contextlib.contextmanager
def fresh_machine(name="desk", executable=None):
    """Its service is not started yet."""
    with fresh_instance(executable) as instance:
        yield Machine(instance, name)
