"""`doctor` and the page's Diagnostics: each fault is named, and its remedy clears it."""

import json

import pytest

from etabli.workers.drivers.claude.files import find_cli
from tests.support.files import executable
from tests.support.remote import make_certificate
from tests.support.tab import texts


def faults(findings):
    return [f"{each['subject']}: {each['fact']}" for each in findings if each["remedy"]]


def fact(findings, subject):
    return " ".join(each["fact"] for each in findings if each["subject"] == subject)


def doctor(instance, **popen):
    done = instance.attempt("doctor", "--json", **popen)
    findings = json.loads(done.stdout)
    assert bool(done.returncode) == bool(faults(findings))
    return findings


@pytest.fixture
def config(instance):
    config = instance.folder("etabli") / "config.toml"
    config.write_text("port = 0\n")
    return config


def test_whatever_stops_a_start_is_found_and_left_as_it_is(instance, config):
    state = instance.state
    damage = {"devices.json": "", "push.json": '{"version": 2}', "runs": "", "cert.pem": "junk"}
    for name, content in damage.items():
        (state / name).write_text(content)
    for name in ("secret", "supervisor.lock", "address.json.draft"):
        (state / name).mkdir(mode=0o700)
    config.write_text('port = 0\ntls_cert = "cert.pem"')
    before = sorted(state.iterdir())
    named = [*damage, "secret", "supervisor.lock", "address.json.draft"]
    found = faults(doctor(instance))
    assert [sum(f"{state / name} " in each for each in found) for name in named] == [1] * len(found)
    assert sorted(state.iterdir()) == before
    assert {name: (state / name).read_text() for name in damage} == damage

    for name in named:
        (state / name).unlink() if name in damage else (state / name).rmdir()
    make_certificate(state).rename(state / "cert.pem")
    assert faults(doctor(instance)) == []
    instance.start()


def test_a_secret_torn_under_the_running_service_is_named(service):
    (service.state / "secret").write_bytes(bytes(43))
    (fault,) = (each for each in doctor(service) if each["remedy"])
    assert fault["fact"] == f"{service.state}/secret is missing or damaged."
    assert f"kill -HUP {service.process.pid}" in fault["remedy"]


def test_a_value_that_costs_claudes_whole_file_is_named_and_credentials_are_not_blamed(instance, config):
    key = {"env": {"ANTHROPIC_API_KEY": instance.env.pop("ANTHROPIC_API_KEY")}}
    instance.settings(key | {"permissions": {"defaultMode": "acceptEdit"}, "cleanupPeriodDays": "90"})
    days, mode = sorted(faults(doctor(instance)))
    assert "ignores all of" in days
    assert "`cleanupPeriodDays`: Expected number" in days
    assert "`permissions.defaultMode`" in mode
    assert "acceptEdits" in mode
    instance.settings(key | {"permissions": {"defaultMode": "acceptEdits"}, "cleanupPeriodDays": 90})
    assert faults(doctor(instance)) == []


def test_a_value_that_claude_drops_in_silence_is_named_and_nothing_is_run(instance, config):
    ran = {"type": "command", "command": f"touch {instance.home}/ran", "comment": "mine"}
    instance.settings(
        {
            "//": "a note",
            "effortLevel": "huge",
            "env": {"NUMBER": 1},
            "permissions": {"defaultMode": "manual", "deny": ["Read(a)", "Bash(rm"]},
            "hooks": {"SessionStart": [{"hooks": [ran]}], "Stop": [{"hooks": [ran | {"type": "comand"}]}]},
        }
    )
    keys = [each.split("`")[1] for each in faults(doctor(instance))]
    assert keys == ["effortLevel", "permissions.deny.1", "hooks.Stop.0.hooks.0"]
    assert not (instance.home / "ran").exists()
    assert not instance.requests
    assert instance.registry_files() == []


def test_the_settings_of_the_project_at_hand_are_checked_unless_it_needs_consent(instance, config):
    project = instance.project
    instance.settings({"permissions": {"deny": ["Read(./.env)"]}, "includeCoAuthoredBy": "false"}, project)
    (project / ".claude/settings.local.json").write_text('{"permissions": {"deny": ["Bash(rm"]}}')
    whole, key = faults(doctor(instance, cwd=project))
    assert f"ignores all of {project}/.claude/settings.json because of `includeCoAuthoredBy`" in whole
    assert f"`permissions.deny.0` in {project}/.claude/settings.local.json" in key
    instance.settings({"apiKeyHelper": f"touch {instance.home}/ran"}, project)
    assert "were not checked" in fact(doctor(instance, cwd=project), "Claude settings")
    assert not (instance.home / "ran").exists()


def test_a_damaged_state_file_of_claudes_is_named(instance, config):
    (instance.claude / ".claude.json").write_text("{torn")
    (fault,) = faults(doctor(instance))
    assert f"{instance.claude}/.claude.json" in fault


def test_correcting_cli_path_clears_the_fault_and_serves_the_next_run(instance, config):
    config.write_text('cli_path = "/nowhere/claude"')
    tab = instance.start().tab()
    (fault,) = faults(tab.call("diagnose"))
    assert "/nowhere/claude cannot be run" in fault
    config.write_text('cli_path = "/bin/true"')
    assert faults(tab.call("diagnose")) == ["CLI: /bin/true is not Claude Code, going by its --version."]
    (instance.state / "claude").symlink_to(find_cli(None))
    config.write_text('cli_path = "claude"\nmax_sessions = 9')
    findings = tab.call("diagnose")
    assert faults(findings) == []
    assert fact(findings, "CLI").endswith(f"at {instance.state}/claude")
    assert "still has its old max_sessions: run `etabli reload`" in fact(findings, "Settings")
    config.write_text("cli_path = ")
    assert texts(tab.turn(tab.open(instance.project), "hello")) == ["echo: hello"]


def test_the_flags_of_the_running_service_count(instance, config):
    make_certificate(instance.home)
    config.write_text(f'tls_key = "{instance.home}/localhost.pem"')
    findings = instance.start("--cli-path", "absent", "--tls-cert", "localhost.pem").tab().call("diagnose")
    (fault,) = (each for each in findings if each["remedy"])
    assert fault["fact"].startswith(f"{instance.home}/absent cannot be run")
    assert "--cli-path" in fault["remedy"]


def test_a_key_that_the_running_service_was_started_without_does_not_count(instance, config):
    key = instance.env.pop("ANTHROPIC_API_KEY")
    (instance.folder(".config/systemd/user") / "etabli.service").touch()
    systemctl = executable(instance.home / "bin/systemctl", "echo active")
    instance.env["PATH"] = f"{systemctl.parent}:{instance.env['PATH']}"
    tab, file = instance.start().tab(), instance.state / "environment"
    file.touch(0o600)
    file.write_text(f"ANTHROPIC_API_KEY={key}\nexport OTHER={key}\n")
    findings = tab.call("diagnose")
    ignored = f"Variables: Line 2 of {file} sets nothing."
    assert faults(findings) == [ignored, "Credentials: Claude Code has none."]
    assert "started without the ANTHROPIC_API_KEY" in fact(findings, "Variables")
    assert key not in json.dumps(findings)
    assert faults(doctor(instance)) == [ignored]
