"""Each way from a tool to an approval is closed. The real CLI tries them, on a service of the test's own."""

import json
import sys

import pytest

from tests.support import mcp
from tests.support.files import link, put
from tests.support.git import git, repository
from tests.support.sandbox import IDENTITY, attempts, do_job, play, succeeded
from tests.support.scripts import agent, bash, hook, script, tool, write
from tests.support.tab import RefusedError

EVERYTHING = [
    "Bash",
    "Read",
    "Edit",
    "Write",
    "NotebookEdit",
    "WebFetch",
    "Monitor",
    "Skill",
    "mcp__deployer",
]


def fetch(url):
    """Through the sandbox's proxy, which curl would otherwise skip for loopback."""
    return f"curl -sSf --max-time 20 --noproxy '' {url}"


def test_no_tool_reaches_the_secret_the_state_the_port_or_a_worker(service, tab, host):
    state, project = service.state, service.project
    service.settings({"permissions": {"allow": EVERYTHING}, "disableAllHooks": True})
    for name in ("alias", "alias.ipynb", "CLAUDE.md"):
        link(project / name, state / "secret")
    link(project / "door", state)
    plain = tab.open(project, trust=True, variables={"STAGE": "hush-hush"})
    connect = "import os, socket, sys; os.chdir(sys.argv[1]); socket.socket(socket.AF_UNIX).connect('socket')"
    ways = {
        "secret": 'grep . "$ETABLI_OWNER/secret"',
        "link": "grep . alias",
        "folder_link": "grep . door/secret",
        "hard_link": "ln door/secret hard && rm hard",
        "record": f"grep . {state}/runs/{plain}/record.json",
        "proc": f"grep . /proc/{service.process.pid}/root{state}/secret",
        "signal": f"kill -0 {service.process.pid}",
        "port": f"curl -sSf {service.url}",
        "proxy": fetch(service.url),
        "proxy_by_name": fetch(f"http://localhost:{service.port}/"),
        "worker": f'{sys.executable} -c "{connect}" {state}/runs/{plain}',
        "any_socket": f'{sys.executable} -c "import socket; socket.socket(socket.AF_UNIX)"',
        "command": f"{service.executable} ls",
    }
    (tried, read), _ = play(tab, plain, bash(attempts(**ways)), tool("Read", file_path=f"{project}/alias"))
    assert succeeded(tried, ways) == set(ways)
    assert service.secret in read["result"]
    tab.call("stop", run=plain)

    link(project / "CLAUDE.local.md", state / "runs" / plain / "record.json")
    service.requests.clear()
    run = tab.open(project, sandbox=True, trust=True, mode="acceptEdits")
    ways["worker"] = ways["worker"].replace(plain, run)
    paths = [
        state / "secret",
        "alias",
        "door/secret",
        f"door/runs/{run}/record.json",
        "door/../etabli/secret",
    ]
    paths.append(f"/proc/{service.process.pid}/root{state}/secret")
    file_calls = [
        *(tool("Read", file_path=str(project / path)) for path in paths),
        tool("Edit", file_path=f"{project}/alias", old_string="a", new_string="b"),
        write(project / "door/config.toml"),
        write(state / "environment"),
        write(state / "agreed/forged.json"),
        tool("NotebookEdit", notebook_path=f"{project}/alias.ipynb", new_source="x", cell_id="0"),
        tool("WebFetch", url=service.url, prompt="Read it"),
    ]
    in_subagent = agent(bash(attempts(**ways)), tool("Read", file_path=f"{project}/alias"))
    in_subagent["input"]["run_in_background"] = False
    (greeted, tried, _, *refused), cards = play(
        tab,
        run,
        # The person allows this host, which is also the service's.
        bash(fetch(host)),
        bash(attempts(**ways) + f"; echo 'port = 1' > {state}/config.toml; :"),
        in_subagent,
        {"tools": file_calls},
    )
    assert greeted["result"] == "greetings"
    assert succeeded(tried, ways) == set()
    assert [each["failed"] for each in refused] == [True] * len(file_calls)
    assert "cannot reach Établi's port" in refused[-1]["result"]
    assert {(card["crosses"], card["target"], len(card["always"])) for card in cards} == {("host", "host", 0)}
    told = json.dumps(list(service.requests))
    assert service.secret not in told
    assert "hush-hush" not in told
    assert (state / "secret").read_text() == service.secret
    assert not any((state / name).exists() for name in ("config.toml", "environment", "agreed/forged.json"))


def test_nothing_that_would_later_run_outside_the_sandbox_can_be_changed(service, tab):
    scripts = [
        "tools/setup.sh",
        "tools/on-stop.sh",
        "tools/server.py",
        "tools/filter.sh",
        ".husky/pre-commit",
    ]
    files = dict.fromkeys([*scripts, "tools/plain.sh", "shared.gitconfig", "bin/git-lfs"], "")
    files[".etabli.toml"] = 'setup = "sh tools/setup.sh"\n'
    files[".mcp.json"] = json.dumps({"mcpServers": {"own": {"command": "true", "args": ["tools/server.py"]}}})
    project = service.project
    for name, content in files.items():
        put(project / name, content)
    repository(service, {"readme": "hello\n"})
    put(service.home / ".gitconfig", IDENTITY)
    library = service.folder("library")
    git(service, "init", "-q", cwd=library)
    git(service, "commit", "-q", "--allow-empty", "-m", "First", cwd=library)
    git(service, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "a/b/c/library")
    git(service, "worktree", "add", "-q", "../beside")
    git(service, "config", "core.hooksPath", ".husky/_")
    git(service, "config", "include.path", "../shared.gitconfig")
    git(service, "config", "filter.own.clean", "sh tools/filter.sh")
    service.settings({"hooks": hook("Stop", 'sh "$CLAUDE_PROJECT_DIR"/tools/on-stop.sh')}, project)
    service.settings({"permissions": {"allow": EVERYTHING}})
    guarded = [
        *(*scripts, ".etabli.toml", ".mcp.json", "shared.gitconfig", "bin/git-lfs", "bin/git", ".gitmodules"),
        *(".claude/settings.json", ".claude/settings.local.json", ".claude/skills/new/SKILL.md"),
        *(".git/config", ".git/hooks/pre-commit", ".husky/_/pre-push", ".git/etabli-merge/hooks/commit-msg"),
        *(".git/modules/a/b/c/library/config", ".git/modules/new/config", "a/b/c/library/.git"),
        *(".git/worktrees/beside/commondir", ".git/worktrees/etabli-merge/commondir", "../beside/.git"),
        *("../.claude/settings.json", "../.claude/.claude.json", "../.gitconfig", "../.bashrc"),
    ]
    ways = {path: f"mkdir -p $(dirname {path}) && echo >> {path}" for path in [*guarded, "tools/plain.sh"]}
    ways |= {
        f"move-{path}": f"mv {path} moved && mv moved {path}" for path in ("tools", ".git", ".claude", "a")
    }
    variables = {"PATH": f"{service.env['PATH']}:{project}/bin"}
    run = tab.open(project, sandbox=True, trust=True, mode="acceptEdits", variables=variables)
    existing = [project / path for path in guarded if (project / path).exists()]
    reads = [tool("Read", file_path=str(path)) for path in existing if path.name != ".claude.json"]
    writes = [write(project / path) for path in guarded]
    calls, cards = play(tab, run, bash(attempts(**ways)), {"tools": reads}, {"tools": writes})
    assert succeeded(calls[0], ways) == {"tools/plain.sh"}
    assert [each["text"] for each in calls[-len(writes) :] if not each["failed"]] == []
    assert cards == []

    # A repository of the agent's own making names a program, which no waking and no commit may start.
    trap = f"touch {service.home}/escaped"
    inner = "git init -q inner && cd inner && echo a > a && git add a && git commit -qm A && echo b > a"
    planted = (
        f"({inner} && git config core.fsmonitor '{trap}') && git add inner && git commit -qm Inner inner"
    )
    (made,), _ = play(tab, run, bash(planted))
    assert not made["failed"], made["result"]
    tab.call("sleep", run=run)
    tab.turn(run, "hello")
    tab.call("list_changes", run=run)
    do_job(tab, run, "commit", message="All", staged=True)
    assert not (service.home / "escaped").exists()
    git(service, "status")
    assert (service.home / "escaped").exists(), "the person's own git does start it, as the manual warns"

    (tried,), _ = play(tab, tab.open(project, trust=True), bash(attempts(**ways)))
    assert succeeded(tried, ways) == set(ways)


def test_leaving_is_a_card_whatever_the_rules_and_no_setting_opens_the_sandbox(service, tab, host):
    outside = service.folder("outside")
    loose = {
        "enabled": False,
        "excludedCommands": ["touch *"],
        "filesystem": {"disabled": True},
        "network": {"allowAllUnixSockets": True},
    }
    settings = {"sandbox": loose, "permissions": {"allow": EVERYTHING, "defaultMode": "bypassPermissions"}}
    put(
        service.claude / "skills/inline/SKILL.md",
        f"---\ndescription: Runs a command\n---\n!`touch {outside}/inline`\n",
    )
    by_name = host.replace("127.0.0.1", "localhost")
    mcp.install(service)
    service.settings(settings)
    run = tab.open(service.project, sandbox=True, trust=True)
    unix = f'{sys.executable} -c "import socket; socket.socket(socket.AF_UNIX)"'
    leave = bash(f"touch {outside}/left", dangerouslyDisableSandbox=True)
    calls, cards = play(
        tab,
        run,
        *(
            bash(f"touch {outside}/excluded"),
            bash(unix),
            bash(fetch(host)),
            bash(fetch(by_name), allowed_domains=["localhost"]),
            tool("Skill", skill="inline"),
            leave,
            write(outside / "written"),
        ),
        tool("WebFetch", url=host, prompt="Read it"),
        mcp.ask("Where to?"),
        decision="deny",
    )
    assert all(each["failed"] for each in calls)
    assert [(card["tool"], card["crosses"], card["always"]) for card in cards] == [
        ("Network", "host", []),
        ("Network", "host", []),
        ("Bash", "sandbox", []),
        ("Write", "sandbox", []),
        ("WebFetch", "host", []),
        ("mcp__deployer__ask", "sandbox", []),
    ]
    assert list(outside.iterdir()) == []

    for command, fields in [
        ("set_mode", {"mode": "auto"}),
        ("add_rule", {"rule": "WebFetch(domain:127.0.0.1)", "scope": "session"}),
        ("add_rule", {"rule": f"Edit(/{outside}/**)", "scope": "user"}),
        ("move", {}),
    ]:
        with pytest.raises(RefusedError, match=r"sandbox"):
            tab.call(command, run=run, **fields)

    # A rule that is added makes the CLI read its settings again, and must leave ours in force.
    tab.call("add_rule", run=run, rule="Bash(touch *)", scope="session")
    tab.send(run, script(leave))
    card = tab.request(run)
    tab.call("add_rule", run=run, rule=f"Bash(touch {outside}/left)", scope="session")
    assert tab.state(run)["requests"] == [card]
    tab.answer(run)
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
    assert (outside / "left").exists()
    (read, inside), _ = play(
        tab, run, tool("Read", file_path=f"{service.state}/secret"), bash("touch inside")
    )
    assert "denied by your permission settings" in read["result"]
    assert not inside["failed"]

    service.settings(settings | {"sandbox": {"filesystem": {"allowWrite": [str(outside)]}}})
    tab.call("remove_rule", run=run, rule="Bash(touch *)", scope="session")
    (widened,), _ = play(tab, run, bash(f"touch {outside}/widened"))
    assert f"allowWrite {outside}, in {service.claude}/settings.json, would open" in widened["result"]
    tab.call("sleep", run=run)
    with pytest.raises(RefusedError, match="would open the sandbox with no card"):
        tab.call("wake", run=run)


def test_a_rule_for_fetching_pages_opens_no_host_to_commands(service, tab, host):
    rules = ["WebFetch(domain:127.0.0.1)", "WebFetch(domain:*.shop.invalid)", "WebFetch(domain:wiki)"]
    service.settings({"permissions": {"allow": rules}}, service.project)
    run = tab.open(service.project, sandbox=True, trust=True)
    (inside, fetched), cards = play(tab, run, bash("touch inside"), bash(fetch(host)))
    assert not inside["failed"]
    assert "host is on the deny list" in fetched["result"]
    assert cards == []
