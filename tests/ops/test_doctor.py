import re
import socket

from etabli.ops.doctor.file_checks import check_start
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings


def faults(instance):
    done = instance.attempt("doctor")
    found = dict(re.findall(r"^FAULT  (\w[\w ]*?)  +(.*\n +Remedy: .+)", done.stdout, re.MULTILINE))
    assert (done.returncode != 0, done.stdout.count("FAULT")) == (bool(found), len(found))
    assert "Traceback" not in done.stderr
    return found


def test_a_healthy_service_has_no_fault(service, run):
    report = service.run("doctor")
    assert "(Claude Code)" in report
    assert "Live runs: 1" in report
    assert service.env["ANTHROPIC_API_KEY"] not in report


def test_each_fault_comes_with_its_remedy(instance):
    del instance.env["ANTHROPIC_API_KEY"]
    (instance.claude / "settings.json").write_text("{broken")
    (instance.folder("etabli") / "secret").touch()
    (instance.state / "secret").chmod(0o644)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (instance.state / "config.toml").write_text(f"port = {taken.getsockname()[1]}")
        found = faults(instance)
    assert found.keys() == {"Credentials", "Claude settings", "Privacy", "Port"}
    assert "ANTHROPIC_API_KEY" in found["Credentials"]
    assert "already in use" in found["Port"]


def test_a_missing_cli_a_wrong_key_and_an_unusable_folder_are_found(instance):
    config = instance.folder("etabli") / "config.toml"
    config.write_text('port = 0\ncli_path = "/nowhere/claude"')
    assert "/nowhere/claude cannot be run" in faults(instance)["CLI"]
    config.write_text("prot = 0")
    assert "did you mean port" in faults(instance)["Settings"]
    instance.env["ETABLI_HOME"] = str(config / "below")
    assert "is not a folder" in faults(instance)["State folder"]


def test_every_stored_file_that_would_stop_a_start_is_a_fault(tmp_path):
    names = ("devices.json", "held.json", "machines.json", "push.json")
    for name in names:
        (tmp_path / name).write_text("{")
    findings = check_start(Home(tmp_path, tmp_path), Settings())
    faulty = [each.fact.split()[0] for each in findings if each.subject == "Stored file" and each.remedy]
    assert faulty == [str(tmp_path / name) for name in names]
