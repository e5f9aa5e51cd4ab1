"""systemctl and launchctl are played by scripts: no test touches the machine's own service manager."""

import os
import plistlib
import shlex
import shutil
import subprocess
from unittest import mock

import pytest

from etabli.ops.services.launchd import Launchd
from etabli.supervisor.setup.home import Home
from tests.support.files import executable
from tests.support.waiting import until


def play(instance, name, body):
    """Puts a script on the PATH. Gives a function that lists the arguments of each call to it."""
    program = executable(instance.home / "my 100% tools" / name, f'echo "$@" >> "$HOME/{name}.calls"\n{body}')
    instance.env["PATH"] = f"{program.parent}:.:{instance.env['PATH']}"
    return lambda: (instance.home / f"{name}.calls").read_text().splitlines()


@pytest.fixture
def unit(instance):
    play(instance, "loginctl", "echo no")
    return instance.home / ".config/systemd/user/etabli.service"


def test_install_status_and_uninstall(instance, unit):
    calls = play(instance, "systemctl", "echo active")
    assert "not installed" in instance.refused("service", "status")
    assert "enable-linger" in instance.run("service", "install")
    assert calls() == ["--user daemon-reload", "--user enable --now etabli.service"]
    lines = unit.read_text().splitlines()
    assert {
        "Type=notify",
        "KillMode=process",
        "Restart=on-failure",
        "OOMPolicy=continue",
        "WatchdogSec=30",
    } <= {*lines}
    (path,) = (line for line in lines if line.startswith('Environment="PATH='))
    assert f"={instance.home}/my 100%% tools:/" in path
    environment = instance.state / "environment"
    assert environment.stat().st_mode & 0o777 == 0o600
    assert instance.env["ANTHROPIC_API_KEY"] not in unit.read_text() + environment.read_text()
    environment.write_text("MINE=1\n")
    instance.run("service", "install")
    assert "Running under systemd" in instance.run("service", "status")
    instance.run("service", "uninstall")
    assert (unit.exists(), environment.read_text()) == (False, "MINE=1\n")
    assert "--user disable --now etabli.service" in calls()


def test_systemd_accepts_the_unit_and_its_commands_work(instance, unit):
    play(instance, "systemctl", 'echo "Failed to connect to bus" >&2; exit 1')
    assert "written but not started" in instance.refused("service", "install")
    assert shutil.which("systemd-analyze"), "this test needs the systemd package"
    environment = instance.env | {"XDG_RUNTIME_DIR": str(instance.home)}
    verified = subprocess.run(
        ["systemd-analyze", "--user", "verify", unit], env=environment, capture_output=True
    )
    assert verified.returncode == 0
    assert b"etabli" not in verified.stderr
    commands = dict(line.split("=", 1) for line in unit.read_text().splitlines() if line.startswith("Exec"))
    (instance.state / "config.toml").write_text("port = 0")
    instance.process = subprocess.Popen(shlex.split(commands["ExecStart"]), env=instance.env)
    until((instance.state / "address.json").exists)
    assert subprocess.check_output(shlex.split(commands["ExecReload"]), env=instance.env).startswith(
        b"Reloaded"
    )


def test_the_launchd_agent_starts_the_service_with_the_environment_file(instance):
    calls = play(instance, "launchctl", "")
    with mock.patch.dict(os.environ, instance.env, clear=True):
        launchd = Launchd(Home.find())
        launchd.write()
        launchd.enable(start=True)
    assert (
        calls()[-1] == f"bootstrap gui/{os.getuid()} {instance.home}/Library/LaunchAgents/local.etabli.plist"
    )
    agent = plistlib.loads(launchd.file.read_bytes())
    assert (agent["AbandonProcessGroup"], agent["KeepAlive"]) == (True, {"SuccessfulExit": False})
    launchd.environment_file.write_text("".join(f"{k}={shlex.quote(v)}\n" for k, v in instance.env.items()))
    (instance.state / "config.toml").write_text("port = 0")
    bare = agent["EnvironmentVariables"] | {"HOME": str(instance.home)}
    instance.process = subprocess.Popen(agent["ProgramArguments"], env=bare)
    until((instance.state / "address.json").exists)
    assert instance.run("send", instance.run("open", instance.project), "hello", "--wait") == "echo: hello"
