import pytest

from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.settings import LatestSettings, Settings, load_settings

TEXT = "# Réglages\nmax-sessions = 3\nidle_timeout = 60.5\nno-browser = true\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.toml"


def test_with_no_file_the_documented_defaults_apply(file):
    assert load_settings(file, {}) == Settings("127.0.0.1", 7411, False, 6, 1800, 900)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(file, encoding, newline):
    file.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_settings(file, {}) == Settings(max_sessions=3, idle_timeout=60.5, no_browser=True)


def test_a_flag_overrides_the_file(file):
    file.write_text(TEXT)
    assert load_settings(file, {"max_sessions": 9}).max_sessions == 9


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"max_session = 3", "unknown key, 'max_session'; did you mean max_sessions"),
        (b"[serve]\nport = 1", "unknown key, 'serve'; the keys are host, port"),
        (b'port = "80"', "port must be a whole number from 0 to 65535, not '80'"),
        (b"port = true", "port must be a whole number"),
        (b"max-sessions = 0", "max-sessions must be a whole number, 1 or more, not 0"),
        (b"idle_timeout = nan", "idle_timeout must be a number of seconds above 0"),
        (b"no_browser = true\nno-browser = false", "sets no_browser twice"),
        (b"prices = 3", "prices must hold a table for each model"),
        (b"[prices]\nhouse = 3", "prices.house must be a table with input and output, not 3"),
        (b"[prices.house]\ninput = 3", "prices.house lacks output"),
        (b"[prices.house]\ninput = -3", "prices.house.input must be a number of dollars, 0 or more, not -3"),
        (b"[prices.glm-4.6]\ninput = 3", "put quotes around a model's name that has a dot"),
        (b"agents = 3", "agents must hold a table for each agent"),
        (b'[agents]\nmine = "a"', "agents.mine must be a table with a command"),
        (b"[agents.mine]", "agents.mine lacks its command"),
        (b'[agents.mine]\ncmd = ["a"]', "agents.mine has an unknown key, 'cmd'"),
        (b"[agents.mine]\ncommand = []", "agents.mine.command must be a program and its arguments"),
        (b'[agents.mine]\ncommand = [""]', "agents.mine.command must be a program and its arguments"),
        (b'[agents.mine]\ncommand = ["a", 1]', "agents.mine.command must be a program and its arguments"),
        (b'[agents."a b"]\ncommand = ["a"]', "agents.a b must be named with at most 40 letters"),
        (b'[agents.claude]\ncommand = ["a"]', "agents.claude is Claude Code's name; cli_path chooses"),
        (b"port = 1\nhost = localhost", "not valid TOML.*line 2"),
    ],
)
def test_a_wrong_key_or_value_is_named(file, content, sentence):
    file.write_bytes(content)
    with pytest.raises(SetupError, match=sentence) as error:
        load_settings(file, {})
    assert str(file) in str(error.value)


def test_the_latest_settings_follow_the_file_and_outlast_a_broken_one(file):
    latest = LatestSettings(file, {}, Settings())
    file.write_text("port = 1")
    first = latest.reread()
    assert (first.port, latest.reread() is first) == (1, True)
    file.write_text("port = ?")
    assert (latest.reread().port, "not valid TOML" in latest.fault) == (1, True)
    for port in (1, 2):
        file.write_text(f"port = {port}")
        assert (latest.reread().port, latest.fault) == (port, "")
