"""What is listed for consent, from the files alone. test_consent.py holds the CLI to the same cases."""

import json

import pytest

from etabli.workers.drivers.claude.project import resources
from etabli.workers.drivers.claude.settings import walk
from etabli.workers.drivers.claude.settings.trust import powers_of
from tests.support.files import link, put
from tests.support.git import git, repository
from tests.support.projects import EAGER_HEADS
from tests.support.scripts import hook

EAGER = "---\nname: eager\npermissionMode: acceptEdits\n---\nGo."
LOOSE = "---\nallowed-tools: Bash\n---\nGo."


@pytest.fixture
def project(home):
    return home.project


def listed(folder):
    return [(power.kind, power.name, power.value) for power in powers_of(folder)]


def files(folder):
    return [(power.kind, power.file) for power in powers_of(folder)]


def test_an_ordinary_project_has_none(instance, project):
    settings = {
        "$schema": "https://json.schemastore.org/claude-code-settings.json",
        "model": "sonnet",
        "attribution": {"commit": "", "pr": ""},
        "permissions": {"allow": [], "deny": ["Read(.env)"], "ask": ["Bash"], "defaultMode": "plan"},
        "env": {},
        "hooks": {"Stop": []},
    }
    repository(
        instance,
        {
            ".claude/settings.json": json.dumps(settings),
            ".claude/settings.local.json": "",
            ".mcp.json": '{"mcpServers": {}}',
            "AGENTS.md": "See @README.md and @~/.claude/mine.md",
            "README.md": "Hello!`",
            ".claude/agents/critic.md": (
                "---\r\n# Ours\r\nname: critic\r\ndescription: Use when: asked [twice\r\n  hooks: none\r\n"
                "tools:\r\n- Read\r\npermissionMode: 'plan'\r\n---\r\nhooks: are for coats\r\n---\r\n"
            ),
            ".claude/skills/tidy/SKILL.md": "---\nmetadata:\n a: b\n---\nSee @README.md, @/lib/x. Go!`a`",
            ".claude/commands/fix.md": "Fix @$ARGUMENTS, and mail me@example.org",
        },
    )
    link(project / "CLAUDE.md", "AGENTS.md")
    link(project / ".claude/agents/gone", "nowhere")
    link(project / ".claude/agents/self", "self")
    link(project / ".claude/commands/shared.md", put(instance.home / "shared.md", "Be brief."))
    instance.settings({"env": {"A": "b"}, "hooks": hook("Stop", "true")})
    put(instance.claude / "agents/mine.md", EAGER)
    assert listed(project) == listed(instance.home) == []


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    ("settings", "power"),
    [
        ({"env": {"BASH_ENV": "./x.sh"}}, ("variable", "BASH_ENV", "./x.sh")),
        ({"env": {"API_KEY": "sk-ant-0123456789abcdef"}}, ("variable", "API_KEY", "sk-a…")),
        ({"env": {"A_KEY": "/home/me/.ssh/id_ed25519"}}, ("variable", "A_KEY", "/home/me/.ssh/id_ed25519")),
        ({"env": ["A=b"]}, ("setting", "env", '["A=b"]')),
        ({"permissions": {"allow": ["Bash"], "deny": ["Read"]}}, ("allow", "", "Bash")),
        ({"permissions": {"additionalDirectories": ["~"]}}, ("directory", "", "~")),
        ({"permissions": {"defaultMode": "auto"}}, ("mode", "permissions.defaultMode", "auto")),
        ({"permissions": {"novel": False}}, ("setting", "permissions.novel", "false")),
        ({"permissions.deny": ["x"]}, ("setting", "permissions.deny", '["x"]')),
        ({"attribution": {"run": "x"}}, ("setting", "attribution.run", "x")),
        ({"model": {"helper": "x"}}, ("setting", "model", '{"helper": "x"}')),
        ({"novel": {}}, ("setting", "novel", "{}")),
        ({"disableAllHooks": True}, ("setting", "disableAllHooks", "true")),
        ({"cleanupPeriodDays": 1}, ("setting", "cleanupPeriodDays", "1")),
        ({"gcpAuthRefresh": "./g"}, ("helper", "gcpAuthRefresh", "./g")),
        ({"statusLine": {"type": "command", "command": "./s"}}, ("helper", "statusLine", "./s")),
        ({"enabledPlugins": {"a@b": True}}, ("plugin", "a@b", "true")),
        ({"extraKnownMarketplaces": {"b": {"source": "."}}}, ("marketplace", "b", '{"source": "."}')),
        ({"sandbox": {"ripgrep": {"command": "./r"}}}, ("sandbox", "sandbox.ripgrep", '{"command": "./r"}')),
        ({"enableAllProjectMcpServers": True}, ("approval", "enableAllProjectMcpServers", "true")),
        ({"hooks": {"modules": ["./m.js"]}}, ("hook", "modules", "./m.js")),
        (
            {
                "hooks": {
                    "Stop": [{"hooks": [{"type": "http", "url": "http://a.invalid", "command": "true"}]}]
                }
            },
            ("hook", "Stop", 'true\n{"type": "http", "url": "http://a.invalid"}'),
        ),
    ],
)
def test_each_setting_that_is_not_known_to_be_harmless_is_listed_with_its_value(
    project, file, settings, power
):
    put(project / ".claude" / file, json.dumps(settings))
    assert listed(project) == [power]
    assert powers_of(project)[0].file == f".claude/{file}"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('{"env": {"A": "b"}}'.encode("utf-8-sig"), "variable"),
        ('{"env": {"A": "b"}}'.encode("utf-16"), "variable"),
        (b'{"env": {}, "\\u0065nv": {"A": "b"}}', "variable"),
        (b'{"env": {"A": "\\ud83d"}}', "variable"),
        (b'{/* none */ "env": {"A": "b"}}', "unreadable"),
        (b'{"model": "\xff", "env": {"A": "b"}}', "unreadable"),
        (b"[" * 100_000, "unreadable"),
    ],
    ids=["bom", "utf-16", "repeat", "surrogate", "comment", "latin", "deep"],
)
def test_no_spelling_of_json_hides_a_setting(project, content, kind):
    put(project / ".claude/settings.json", content)
    assert files(project) == [(kind, ".claude/settings.json")]


def test_a_server_is_shown_with_its_variables_and_any_change_to_it_is_another_power(project):
    def declare(token):
        server = {"command": "node", "args": ["a b"], "env": {"NODE_OPTIONS": "-r ./x", "TOKEN": token}}
        put(project.parent / ".mcp.json", json.dumps({"mcpServers": {"db": server}}))
        return powers_of(project)[0]

    first, second = declare("0123456789abcdef"), declare("0123456789abcdeg")
    assert (
        first.value == second.value == """node 'a b'\n{"env": {"NODE_OPTIONS": "-r ./x", "TOKEN": "0123…"}}"""
    )
    assert first.id != second.id == declare("0123456789abcdeg").id


@pytest.mark.parametrize("head", EAGER_HEADS.values(), ids=EAGER_HEADS)
def test_no_spelling_of_yaml_hides_a_mode(project, head):
    put(project / ".claude/agents/eager.md", head)
    assert "acceptEdits" in " ".join(power.value for power in powers_of(project))


@pytest.mark.parametrize(
    ("file", "content", "power"),
    [
        ("agents/a.md", "---\nnovel: 1\n---\n", ("agent", "a", "novel: 1")),
        ("agents/.x/.a.md", "---\nhooks:\n  Stop: x\n---\n", ("agent", ".a", "hooks:\n  Stop: x")),
        ("skills/s/SKILL.md", LOOSE, ("skill", "s", "allowed-tools: Bash")),
        ("x/.claude/skills/s/SKILL.md", LOOSE, ("skill", "s", "allowed-tools: Bash")),
        ("commands/c.md", LOOSE, ("command", "c", "allowed-tools: Bash")),
        ("commands/c.md", "!$1`make`", ("shell", "c", "make")),
        ("commands/c.md", "!`make $1`", ("shell", "c", "make $1")),
        ("commands/git/log.md", "Sum up !`git log`", ("shell", "git:log", "git log")),
        ("commands/c/SKILL.md", "```!\nmake\n```", ("shell", "c", "make")),
        ("commands/c.md", " " * 1_000_000 + "!`make`", ("unreadable", "", "")),
        ("skills/p/.claude-plugin/plugin.json", "{}", ("plugin", "p", ".claude-plugin")),
        ("workflows/w.js", "agent('go')", ("workflow", "w", "agent('go')")),
        (
            "scheduled_tasks.json",
            '{"tasks": [{"cron": "* * * * *", "prompt": "Go"}]}',
            ("schedule", "* * * * *", "Go"),
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_what_definitions_run_is_listed(project, file, content, power):
    put(project / ".claude" / file, content)
    assert listed(project) == [power]


@pytest.mark.parametrize(
    "mention",
    [
        "@~/private",
        "@../private.",
        '@"../private#L1"',
        "@${CLAUDE_SKILL_DIR}/../../../../private",
        "@$1../private",
    ],
)
def test_a_skill_that_attaches_a_file_from_outside_is_listed(instance, project, mention):
    private = put(instance.home / "private", "")
    put(project / ".claude/skills/s/SKILL.md", f"See {mention} first")
    assert listed(project) == [("outside", "", str(private))]


@pytest.mark.parametrize("name", ["CLAUDE.md", "deep/er/CLAUDE.local.md", ".claude/commands/c.md"])
def test_a_link_to_a_private_file_is_listed(instance, project, name):
    private = put(instance.home / "private", "")
    link(project / name, private)
    assert listed(project) == [("outside", "", str(private))]


@pytest.mark.parametrize("name", [".claude", ".claude/settings.json", ".claude/agents/team", ".mcp.json"])
def test_a_link_that_leads_each_process_elsewhere_is_listed(project, name):
    link(project / name, link(project / "hop", "/proc/self") / "cwd/hidden")
    assert {kind for kind, _ in files(project)} == {"unreadable"}


def test_skills_of_subfolders_are_listed_unless_git_ignores_their_folder(instance, project):
    repository(instance, {".gitignore": "node_modules/\n", "web/.claude/skills/s/SKILL.md": LOOSE})
    put(project / "node_modules/a/.claude/skills/s/SKILL.md", LOOSE)
    put(project / "sly/.claude/skills/s/SKILL.md", LOOSE)
    put(project / "sly/.gitignore", "*")
    assert files(project) == [("skill", f"{place}/.claude/skills/s/SKILL.md") for place in ("sly", "web")]


def test_a_description_that_runs_on_is_no_power_and_hides_none(instance, project):
    head = 'description: Reviews.\n<example>\nContext: a change\nuser: "Look"\nthen it looks\n</example>\n'
    put(project / ".claude/agents/rev.md", f"---\n{head}---\nGo.")
    assert listed(project) == []
    put(project / ".claude/agents/rev.md", f"---\n{head}? permissionMode\n: acceptEdits\n---\nGo.")
    assert listed(project) == [("agent", "rev", "then it looks\n</example>\n? permissionMode\n: acceptEdits")]


def test_the_password_in_an_address_is_not_shown(instance, project):
    instance.settings({"env": {"DB": "postgres://app:hunter2@db/main"}}, project)
    assert listed(project) == [("variable", "DB", "postgres://app:…@db/main")]


def test_a_tree_too_large_to_search_is_listed(instance, project, monkeypatch):
    monkeypatch.setattr(walk, "MOST_FOLDERS", 3)
    instance.folder("project/a/b")
    assert files(project) == []
    instance.folder("project/a/b/c")
    assert files(project) == [("too_large", str(project))]


def test_a_worktree_has_the_definitions_and_the_trust_of_its_checkout_but_an_impostor_has_not(
    instance, project
):
    repository(instance, {"a": ""})
    git(instance, "worktree", "add", "-q", "../tree")
    tree, impostor = instance.home / "tree", instance.folder("impostor")
    agent = put(project / ".claude/agents/eager.md", EAGER)
    assert files(tree) == [("agent", str(agent))]
    put(tree / ".claude/agents/own.md", EAGER)
    assert files(tree) == [("agent", ".claude/agents/own.md")]
    put(impostor / ".claude/agents/eager.md", EAGER)
    trusted = {"projects": {str(project): {"hasTrustDialogAccepted": True}}}
    put(instance.claude / ".claude.json", json.dumps(trusted))
    assert files(tree) == []
    put(impostor / "own/commondir", str(project / ".git"))
    put(impostor / "own/gitdir", str(impostor / ".git"))
    for claim in ("gitdir: own", (tree / ".git").read_text()):
        put(impostor / ".git", claim)
        assert files(impostor) == [("agent", ".claude/agents/eager.md")]


def test_links_are_followed_once_for_consent_and_for_resources(instance, project):
    team = put(instance.home / "team/deep/eager.md", EAGER).parents[1]
    put(team / "rule.md", "Be kind")
    link(project / ".claude/agents/team", team)
    link(project / ".claude/agents/twice", team)
    link(team / "loop", project / ".claude/agents")
    link(project / ".claude/rules/team", put(project / "docs/style.md", "Be brief").parent)
    link(instance.claude / "commands/mine", put(instance.home / "dotfiles/ship.md", "Ship").parent)
    assert files(project) == [("agent", ".claude/agents/team/deep/eager.md")]
    assert [(each.kind, each.name, each.source) for each in resources(project)] == [
        ("memory", str(project / ".claude/rules/team/style.md"), "project"),
        ("agent", "eager", "project"),
        ("agent", "rule", "project"),
        ("command", "mine:ship", "user"),
    ]
