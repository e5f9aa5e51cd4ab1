"""Finding Établi behind a real sshd, and each way in which that fails."""

import os
import socket
import subprocess

import pytest
import trio

from etabli.protocol.refusals import Refusal
from etabli.supervisor.machines.reaching.failures import explain, why_ended
from etabli.supervisor.machines.reaching.installing import install
from etabli.supervisor.machines.reaching.ssh import INSTALLED_PROGRAM, Target, link_command
from tests.support.files import executable
from tests.support.installing import released_command
from tests.support.machines import make_key


def target_of(machine, program=None):
    return Target("desk.test", str(machine.ssh_config), program and str(program))


def link(hub, target):
    return subprocess.run(
        link_command(target),
        env=hub.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


def failure(hub, target):
    done = link(hub, target)
    return trio.run(why_ended, target, done.returncode, done.stderr, hub.env).problem


def test_etabli_is_found_wherever_the_person_would_find_it(instance, machine):
    home = machine.instance.home
    (home / ".profile").write_text('printf "Welcome"; printf "Beware" >&2; PATH="$HOME/at login:$PATH"\n')
    (home / ".bashrc").write_text('echo /not/etabli; case $- in *i*) PATH="$HOME/typed:$PATH";; esac\n')
    assert failure(instance, target_of(machine)).code == "not_installed"
    # Each is preferred to those before it.
    for place in ("typed/etabli", "at login/etabli", ".local/bin/etabli", INSTALLED_PROGRAM):
        executable(home / place, f'echo "{place} $*"')
        assert link(instance, target_of(machine)).stdout.endswith(f"{place} connect --stdio\n")


def test_a_program_s_path_stays_text(instance, machine):
    name = "-é 'a' \"b\" $(touch made) `touch made`; %s \\n!*"
    program = executable(machine.instance.home / name, "echo ran")
    for typed in (program, f"~/{name}"):
        assert link(instance, target_of(machine, typed)).stdout == "ran\n"
    missing = failure(instance, target_of(machine, f"{name} too"))
    assert (missing.code, missing.subject) == ("program_missing", f"{name} too")
    assert not (machine.instance.home / "made").exists()


@pytest.mark.parametrize(
    "destination",
    [
        "",
        "-oProxyCommand=x",
        "me@-x",
        "ssh://-x",
        "a b",
        "a;b",
        "$(a)",
        "`a`",
        "a'",
        "a\n",
        "ssh://%60a%60@b",
    ],
)
def test_a_destination_that_ssh_or_a_shell_could_act_on_is_refused(destination):
    with pytest.raises(Refusal, match="is not an ssh destination"):
        link_command(Target(destination))


@pytest.mark.parametrize("destination", ["desk", "me@desk.example", "ssh://me@[::1]:2222", "fe80::1%eth0"])
def test_a_destination_is_one_argument_after_the_options(destination):
    assert link_command(Target(destination))[-3:-1] == ["--", destination]


def test_each_failure_of_ssh_has_its_own_code(instance, machine):
    target, folder = target_of(machine), machine.folder
    known = (folder / "known_hosts").read_text()
    with machine.ssh_config.open("a") as config:
        config.write("  StrictHostKeyChecking no\n")
    (folder / "known_hosts").write_text("")
    assert failure(instance, target).code == "host_key_unknown"
    assert (folder / "known_hosts").read_text() == ""
    (folder / "known_hosts").write_text(f"far {make_key(folder / 'other')}")
    assert failure(instance, target).code == "host_key_changed"
    (folder / "known_hosts").write_text(known)

    locked = make_key(folder / "key", "a passphrase")
    assert failure(instance, target).code == "key_refused"
    (folder / "authorized_keys").write_text(locked)
    assert failure(instance, target).code == "key_locked"

    machine.cut()
    assert failure(instance, target).code == "host_silent"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        machine.ssh_config.write_text(f"HostName 127.0.0.1\nPort {closed.getsockname()[1]}\n")
        assert failure(instance, target).code == "host_silent"
    machine.ssh_config.write_text("Hots desk\n")
    assert "line 1: Bad configuration option: hots." in failure(instance, target).message
    machine.ssh_config.unlink()
    assert failure(instance, target).code == "ssh_config_bad"


def test_each_failure_over_there_has_its_own_code(instance, machine):
    home = machine.instance.home
    assert failure(instance, target_of(machine, released_command())).code == "machine_too_old"
    broken = failure(instance, target_of(machine, executable(home / "a", "echo 'No module.' >&2; exit 1")))
    assert (broken.code, broken.subject) == ("machine_not_started", "No module")
    full = executable(home / "b", "echo a > /dev/full; /bin/echo a > /dev/full")
    assert failure(instance, target_of(machine, full)).code == "machine_disk_full"
    machine.log_in_with(machine.variables | {"SHELL": "/bin/false"})
    assert failure(instance, target_of(machine)).code == "shell_stuck"


@pytest.mark.parametrize(
    ("status", "stderr", "code"),
    [
        (255, "ssh: Could not resolve hostname desk: Name or service not known\r\n", "host_unknown"),
        (255, "Connection timed out during banner exchange\r\n", "host_silent"),
        (255, "Unable to negotiate with desk: no matching cipher found.\r\n", "ssh_failed"),
        (None, "Password for the vault: ", "shell_stuck"),
        (None, "\netabli-found\n", "machine_not_started"),
        (127, "mount: Connection refused\netabli-not-found\n", "not_installed"),
    ],
)
def test_what_a_test_cannot_bring_about_is_told_from_ssh_s_words(status, stderr, code):
    assert explain(Target("desk"), status, stderr).problem.code == code


def refused_installation(hub, machine):
    with pytest.raises(Refusal) as refused:
        trio.run(install, target_of(machine), hub.env, lambda _: None)
    assert not os.path.lexists(machine.instance.home / INSTALLED_PROGRAM)
    return refused.value.problem.code


def test_an_installation_needs_python_and_room(instance, machine):
    home = machine.instance.home
    disk = machine.instance.small_disk(home / ".local")
    machine.reach_by([*disk.launcher, *machine.sshd])
    assert refused_installation(instance, machine) == "machine_disk_full"
    assert list((home / "disk/.local/share/etabli/versions").iterdir()) == []

    # In the disk's own namespace, every Python of the system becomes a program that fails.
    hide = 'for each in /usr/bin/python3* /usr/local/bin/python3*; do mount --bind /bin/false "$each"; done'
    subprocess.run([*disk.launcher, "sh", "-c", f"{hide}; true"], capture_output=True, check=True)
    assert refused_installation(instance, machine) == "no_python"
