"""Each agent's profile: what in a project needs consent, and how the agent is started so that it asks."""

import json
import os
import tomllib
from pathlib import Path

import pytest

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.acp.profiles.catalogue import profile_for
from etabli.workers.drivers.acp.profiles.config_files import as_toml, read_settings
from etabli.workers.drivers.acp.profiles.profile import Setting
from tests.support.agents import COMMANDS
from tests.support.files import put


@pytest.mark.parametrize(
    ("agent", "file", "content", "found"),
    [
        ("codex", "../.codex/config.toml", 'model = "m"\nnotify = ["x"]', ("setting", "notify")),
        ("codex", ".codex/hooks.json", '{"hooks": {"SessionStart": [1]}}', ("hook", "SessionStart")),
        ("codex", ".codex/rules/a.rules", "prefix_rule()", ("allow", "rules/a.rules")),
        ("codex", ".codex/config.toml", "not = toml = at all", ("unreadable", "")),
        ("opencode", "../opencode.jsonc", '\ufeff{/* a */"mcp": {"a//b": {},},\r\n}', ("server", "a//b")),
        ("opencode", "opencode.json", '{"model": "{file:~/key}"}', ("setting", "model")),
        ("opencode", ".opencode/opencode.json", '{"plugin": ["x"]}', ("setting", "plugin")),
        ("opencode", "../.opencode/tools/x.ts", "run()", ("plugin", "tools/x.ts")),
        ("gemini", ".gemini/settings.json", '{"mcpServers": {"s": {}}}', ("server", "s")),
        ("gemini", ".gemini/settings.json", '{//\r/*\n"hooks": {"a": 1}\n//*/\n}', ("unreadable", "")),
        ("gemini", ".env", "\n\ufeffNODE_OPTIONS\n=-r ./x", ("variable", "NODE_OPTIONS")),
        ("gemini", ".gemini/commands/x.toml", "prompt = '!{x}'", ("command", "commands/x.toml")),
        ("gemini", "../.env", "# A note\nexport NODE_OPTIONS=-r ./x", ("variable", "NODE_OPTIONS")),
    ],
)
def test_a_projects_file_needs_consent_for_its_own_agent_alone(project, agent, file, content, found):
    put(project / file, content)
    listed = {
        name: [(each.kind, each.name) for each in profile_for(name).powers(project)] for name in COMMANDS
    }
    assert listed == {name: [] for name in COMMANDS} | {agent: [found]}


def test_the_persons_own_files_and_harmless_ones_need_no_consent(project, tmp_path):
    for file in (".codex/hooks.json", ".opencode/opencode.json", ".gemini/settings.json"):
        put(tmp_path / file, '{"hooks": {"a": 1}}')
    put(tmp_path / ".env", "A=1")
    put(project / "opencode.json", '{"$schema": "x", "model": "m"}')
    put(project / ".opencode/package.json", "{}")
    put(project / ".gemini/skills/a/SKILL.md", "Words")
    assert [profile_for(name).powers(place) for name in COMMANDS for place in (project, tmp_path)] == [[]] * 6


def test_consent_is_to_a_whole_file_and_shows_no_secret(project):
    def listed(agent, file, content):
        put(project / file, content)
        return profile_for(agent).powers(project)

    first, second = (listed("opencode", ".opencode/plugin/a.js", "x" * 1000 + end) for end in "12")
    assert (first[0].value == second[0].value, first[0].id == second[0].id) == (True, False)
    first, second = (
        listed("gemini", ".env", f"API_KEY={key}\nDB=pg://me:{key}@db")
        for key in ("sk-1" + "a" * 20, "sk-1" + "b" * 20)
    )
    assert [each.value for each in first] == ["sk-1…", "pg://me:…@db"]
    assert first[0].id != second[0].id


def test_what_cannot_be_read_or_has_no_end_needs_consent(project):
    (project / ".opencode/plugin").mkdir(parents=True)
    os.mkfifo(project / "opencode.json")
    (project / ".opencode/tool").symlink_to("/proc/self/cwd/tools")
    for name in "ab":
        (project / ".opencode/plugin" / name).symlink_to(".")
    (project / ".codex").symlink_to("/proc/self/cwd/.")
    found = {(each.kind, each.file) for each in profile_for("opencode").powers(project)}
    assert found >= {("unreadable", "opencode.json"), ("too_large", ".opencode")}
    assert profile_for("codex").powers(project)


def test_no_report_of_an_agent_and_no_command_leads_to_a_mode_that_the_run_lacks():
    for name, forbidden in {"codex": "agent-full-access", "gemini": "yolo", "opencode": "mine"}.items():
        profile = profile_for(name)
        assert profile.mode_after("default", Setting("mode", forbidden)) is None
        assert {profile.mode_after("acceptEdits", each) for each in profile.settings("default")} == {
            "acceptEdits"
        }
    for text in ("/extensions link .", " $ extensions install x"):
        with pytest.raises(Refusal, match="/extensions"):
            profile_for("gemini").check_prompt(text)
    profile_for("gemini").check_prompt("What does /extensions do?")
    assert [*map(profile_for("gemini").allows_command, ("extensions link", "memory show"))] == [False, True]


def test_a_start_overrides_the_environment_and_the_command_line_and_keeps_the_rest(project, tmp_path):
    def start(agent, *command, **env):
        return profile_for(agent).start(command, {"HOME": str(tmp_path), **env}, project, tmp_path)

    given = json.dumps({"model": "m", "approval_policy": "never"})
    env = start("codex", "codex-acp", INITIAL_AGENT_MODE="agent-full-access", CODEX_CONFIG=given).env
    config = json.loads(env["CODEX_CONFIG"])
    assert (env["INITIAL_AGENT_MODE"], config["approval_policy"], config["model"]) == (
        "read-only",
        "on-request",
        "m",
    )
    assert "exec codex-acp cli" in Path(env["CODEX_PATH"]).read_text()
    command = start("gemini", "gemini", "-y", "--approval-mode", "yolo", "--acp").command
    assert command[:3] == ["gemini", "--acp", "--approval-mode=default"]
    env = start("opencode", "opencode", OPENCODE_CONFIG_CONTENT='{"plugin": ["theirs"]}').env
    assert json.loads(env["OPENCODE_CONFIG_CONTENT"])["plugin"][0] == "theirs"
    with pytest.raises(Refusal, match="OPENCODE_CONFIG_CONTENT is not"):
        start("opencode", "opencode", OPENCODE_CONFIG_CONTENT="{")
    with pytest.raises(Refusal, match="cannot be made to ask"):
        start("opencode", "opencode", OPENCODE_PURE="1")


def test_what_cannot_be_overridden_is_said(project, tmp_path):
    def said(agent):
        return [each.subject for each in profile_for(agent).caveats(project, os.environ)]

    put(tmp_path / ".codex/rules/a.rules", 'prefix_rule(\n  pattern = ["rm"],\n  decision = "forbidden",\n)')
    assert (len(said("codex")), said("opencode"), said("gemini")) == (1, [], [])
    put(hooks := tmp_path / ".codex/hooks.json", '{"hooks": {"PermissionRequest": []}}')
    put(tmp_path / ".config/opencode/opencode.json", '{"plugin": [["helper", {}]]}')
    put(tmp_path / ".gemini/settings.json", '{"tools": {"sandbox": "docker"}}')
    assert said("gemini") == ["what its own rules allow, since it runs in its own sandbox"]
    assert said("codex")[1:] == [f"what a hook approves in {hooks}"]
    assert said("opencode") == ["what its plugins and custom tools do (helper)"]


def test_gemini_s_policy_outlasts_a_faulty_denial_and_its_loss_is_said(project, tmp_path):
    gemini, rules = profile_for("gemini"), tmp_path / ".gemini/policies/mine.toml"
    sound, faulty = {"toolName": "a", "decision": "deny"}, {"decision": "deny"}
    # The second start must leave no file of the first.
    for denials in ([sound, faulty], [faulty]):
        put(rules, f"rule = {as_toml(denials)}")
        policy = Path(gemini.start(["gemini"], os.environ, project, tmp_path).command[-1].partition("=")[2])
        ours, *copied = (read_settings(file)["rule"] for file in sorted(policy.iterdir()))
        assert all("toolName" in each for each in ours)
        assert copied == [[each | {"priority": 900}] for each in denials]
    os.environ["ETABLI_OWNER"] = str(tmp_path / "a,b")
    assert [each.code for each in gemini.caveats(project, os.environ)] == ["may_not_ask"]


def test_toml_that_we_write_reads_back(tmp_path):
    value = {"a.b": [{'q"\\': "é😀\n\x7f", "n": 1, "yes": True}]}
    assert tomllib.loads(f"x = {as_toml(value)}") == {"x": value}
    assert read_settings(tmp_path / "missing.toml") == {}
