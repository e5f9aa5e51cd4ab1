import pytest

from tests.support.scripts import ENDLESS, script
from tests.support.tab import RefusedError
from tests.support.waiting import until

WRITTEN = """# Mine
max-sessions = 1  # A small laptop

[prices."my-model"]
input = 1.5
output = 3
"""


def test_a_change_applies_at_once_and_keeps_the_rest_of_the_file_and_its_link(instance):
    real, link = instance.folder("dotfiles") / "etabli.toml", instance.folder("etabli") / "config.toml"
    real.write_text(WRITTEN)
    real.chmod(0o644)
    link.symlink_to(real)
    tab = instance.start("--request-timeout", 60).tab()
    tab.call("start", folder="~/project", text=script(ENDLESS))
    second = tab.call("start", folder="~/project", text="hello")["run"]

    def run():
        return tab.call("show", run=second)["run"]

    until(lambda: run()["waits_since"])
    assert tab.call("write_settings", max_sessions=2, request_timeout=90.5) == {
        "file": str(link),
        "max_sessions": 2,
        "idle_timeout": 1800,
        "request_timeout": 60,
        "continue_after_limit": False,
        "overridden": ["request_timeout"],
    }
    until(lambda: run()["outcome"] == "done")
    tab.call("write_settings", idle_timeout=1)
    until(lambda: run()["asleep"])
    assert real.read_text() == WRITTEN.replace(
        "1  # A small laptop\n", "2  # A small laptop\nrequest_timeout = 90.5\nidle_timeout = 1\n"
    )
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o644
    assert not any("still has its old" in each["fact"] for each in tab.call("diagnose"))


def test_a_bad_value_or_a_broken_file_changes_nothing(service, tab):
    file, before = service.state / "config.toml", tab.call("read_settings")
    with pytest.raises(RefusedError, match="max_sessions must be a whole number, 1 or more, not 0"):
        tab.call("write_settings", max_sessions=0, idle_timeout=5)
    assert not file.exists()
    file.write_text("port = = 1")
    with pytest.raises(RefusedError, match="is not valid TOML"):
        tab.call("write_settings", max_sessions=3)
    assert (file.read_text(), tab.call("read_settings")) == ("port = = 1", before)
    file.unlink()
    tab.call("write_settings", max_sessions=3)
    assert file.read_text() == "max_sessions = 3\n"
