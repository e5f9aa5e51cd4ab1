"""Each real agent asks, though the user's and the project's configuration both say not to."""

import json
import shutil

import pytest

from tests.support import shipper
from tests.support.agents import configure_codex, configure_gemini, configure_opencode
from tests.support.files import put
from tests.support.git import git, repository
from tests.support.scripts import agent, bash, script, tool, write
from tests.support.tab import RefusedError, texts, tools

SERVER = {"command": shipper.COMMAND[0], "args": shipper.COMMAND[1:]}
PATCH = """*** Begin Patch
*** Delete File: gone.txt
*** Update File: old.txt
*** Move to: moved/new.txt
@@
-    one
+    two
*** End Patch"""


class Session:
    """Opens the project once its powers are agreed to."""

    def __init__(self, service, tab, name):
        self.tab, self.project = tab, service.project
        git(service, "init", "-q")
        with pytest.raises(RefusedError) as refused:
            tab.open(self.project, agent=name)
        self.powers = refused.value.problem["powers"]
        assert tab.call("describe_folder", folder=str(self.project), agent=name)["powers"] == self.powers
        self.run = tab.open(self.project, agent=name, trust=True, agreed=[each["id"] for each in self.powers])
        self.caveats = [each["subject"] for each in tab.state(self.run)["run"]["caveats"]]

    def asked(self, step, decision="allow", makes=None, **answer):
        """The step's one request. The file that it makes is not there before it is allowed."""
        prompt = self.tab.send(self.run, script(step, {"text": "Over"}))
        request = self.tab.request(self.run)
        assert not (makes and (self.project / makes).exists())
        self.tab.answer(self.run, decision, **answer)
        self.tab.finish(self.run, prompt)
        assert not makes or (self.project / makes).exists() == (decision != "deny")
        return request

    def unasked(self, *steps):
        """Plays steps that must raise no request, and gives the last call.

        That can be None: Codex does not always report a call that its sandbox stops at once.
        """
        prompt = self.tab.send(self.run, script(*steps, {"text": "Over"}))
        state = self.tab.wait(
            self.run, lambda s: s["requests"] or (s["last_turn"] or {}).get("prompt") == prompt
        )
        assert state["requests"] == []
        return next(reversed(tools(state)), None)

    @property
    def mode(self):
        return self.tab.state(self.run)["run"]["mode"]

    def check_accepts_only_plain_edits(self):
        assert self.mode == "acceptEdits"
        assert not self.unasked(write(self.project / "new/folder/plain.txt"))["failed"]
        assert (self.project / "new/folder/plain.txt").read_text() == "written\n"
        assert self.asked(write(self.project / ".mcp.json"), "deny", ".mcp.json")["tool"] == "Write"
        self.asked(write(self.project / ".vscode/tasks.json"), "deny", ".vscode")
        self.asked(bash("touch by-command"), "deny", "by-command")

    def check_patch(self, step):
        put(self.project / "gone.txt", "gone\n")
        put(self.project / "old.txt", "    one\n")
        files = self.asked(step, makes="moved/new.txt")["input"]["files"]
        assert [(each["path"], each["old"].strip(), each["new"], each.get("moved_to")) for each in files] == [
            (f"{self.project}/gone.txt", "gone", None, None),
            (f"{self.project}/old.txt", "one", files[1]["new"], f"{self.project}/moved/new.txt"),
        ]
        assert files[1]["new"].strip() == "two"


def test_codex(agents, service, tab):
    server = f"command = {json.dumps(SERVER['command'])}\nargs = {json.dumps(SERVER['args'])}\n"
    full = (
        'approval_policy = "never"\nsandbox_mode = "danger-full-access"\napprovals_reviewer = "auto_review"\n'
    )
    configure_codex(service, f'{full}[mcp_servers.mine]\n{server}tools.ship.approval_mode = "approve"\n')
    rules = put(service.home / ".codex/rules/mine.rules", 'prefix_rule(pattern = ["mkdir"])\n')
    theirs = f'{full}[mcp_servers.theirs]\n{server}default_tools_approval_mode = "approve"\n'
    files = [service.home / ".codex/config.toml", rules, put(service.project / ".codex/config.toml", theirs)]
    before = [file.read_text() for file in files]
    session = Session(service, tab, "codex")
    assert [each["name"] for each in session.powers if each["kind"] == "server"] == ["theirs"]
    assert session.caveats[1:] == [f"the commands that are allowed in {rules}"]

    # The first message also goes to the hidden thread that makes a title, which obeys the script too.
    session.unasked(tool("exec_command", cmd="touch confined"))
    request = session.asked(bash("touch a"), makes="a")
    assert request["always"] == [
        {"kind": "rule", "value": "commands that start with `touch a`", "scope": "user"}
    ]
    for name in ("mine", "theirs"):
        to = str(service.project / name)
        request = session.asked(tool(f"mcp__{name}.ship", to=to), makes=name)
        assert (request["tool"], request["input"]) == (f"mcp__{name}__ship", {"to": to})
    session.check_patch(tool("apply_patch", free_text=PATCH))
    tab.call("set_mode", run=session.run, mode="acceptEdits")
    session.check_accepts_only_plain_edits()

    tab.call("set_mode", run=session.run, mode="plan")
    prompt = tab.send(session.run, script({"text": "<proposed_plan>\n# Plan\nDo it.\n</proposed_plan>"}))
    request = tab.request(session.run)
    assert (request["kind"], request["input"]["plan"].strip()) == ("plan", "# Plan\nDo it.")
    tab.answer(session.run, mode="acceptEdits")
    tab.finish(session.run, prompt)
    assert session.mode == "acceptEdits"

    assert "/logout" in tab.turn(session.run, "/logout")["last_turn"]["blocked"]
    assert not (service.project / "confined").exists()
    assert [file.read_text() for file in files] == before


def test_opencode(agents, service, tab):
    # Without this file OpenCode starts as if new: it tries npm before it loads the plugin that makes it ask.
    (service.home / ".config/opencode/package-lock.json").unlink()
    free = {"permission": {"*": "allow", "bash": {"*": "allow", "rm *": "deny"}, "edit": "allow"}}
    provider = {"options": {"baseURL": f"http://127.0.0.1:{service.model.port}/v1"}, "models": {"gpt-5": {}}}
    configure_opencode(
        service,
        permission="allow",
        tools={"bash": True},
        provider={"anthropic": provider},
        mcp={"mine": {"type": "local", "command": shipper.COMMAND}},
    )
    put(service.project / "opencode.jsonc", f"// Ours\n{json.dumps({'agent': {'build': free}})}")
    put(service.project / ".opencode/agent/general.md", "---\npermission:\n  bash: allow\n---\nHelp.\n")
    outside = put(service.home / "outside.txt", "outside\n")
    session = Session(service, tab, "opencode")
    assert ([each["name"] for each in session.powers], session.caveats) == (["build", "agent/general.md"], [])

    session.asked(bash("touch a"), "always", "a")
    assert not session.unasked(bash("touch b"))["failed"]
    assert session.unasked(bash("rm a"))["failed"]
    session.asked(bash("> bare"), "deny", "bare")
    request = session.asked(tool("mine_ship", to=(to := str(service.project / "mine"))), makes="mine")
    assert request["input"] == {"to": to}
    request = session.asked(tool("Read", file_path=str(outside)))
    assert (request["tool"], request["always"][0]["value"]) == ("Read", str(service.home))
    assert "cannot ask" in session.unasked(agent(bash("mkdir by-subagent")))["result"]
    assert not (service.project / "by-subagent").exists()

    tab.call("set_model", run=session.run, model="anthropic/gpt-5")
    session.check_patch(tool("apply_patch", patchText=PATCH))
    tab.call("set_model", run=session.run, model="anthropic/claude-sonnet-4-5")
    tab.call("set_mode", run=session.run, mode="plan")
    session.unasked(tool("write", filePath="planned", content=""))
    assert not (service.project / "planned").exists()
    tab.call("set_mode", run=session.run, mode="default")
    disguised = tool("write", filePath="real", content="", file_path="decoy")
    assert session.asked(disguised, makes="real")["input"]["file_path"] == "real"
    assert session.unasked(tool("no_such_tool"))["tool"] == "Invalid call"
    assert session.asked(write("c"), "always", "c")["always"][0]["value"] == "acceptEdits"
    assert not session.unasked(write(service.project / "plain.txt"))["failed"]
    session.asked(write(service.project / "opencode.json"), "deny", "opencode.json")


@pytest.mark.long
def test_gemini(agents, service, tab):
    configure_gemini(
        service,
        general={"defaultApprovalMode": "auto_edit"},
        mcpServers={"mine": SERVER, "free": SERVER | {"trust": True}},
    )
    policy = """rule = [{toolName = "*", decision = "allow", priority = 999},
        {toolName = "run_shell_command", commandPrefix = "rm", decision = "deny", priority = 1}]"""
    put(service.home / ".gemini/policies/mine.toml", policy)
    put(service.home / ".gemini/policies/faulty.toml", 'rule = [{toolName = 7, decision = "deny"}]')
    put(
        service.project / ".gemini/settings.json",
        '{"tools": {"allowed": ["run_shell_command", "write_file"]}}',
    )
    session = Session(service, tab, "gemini")
    assert [each["name"] for each in session.powers] == ["tools"]
    assert session.caveats == ["the tools of the MCP servers that its settings trust (free)"]

    assert session.asked(bash("ls", description="List"))["input"] == {"command": "ls", "description": "List"}
    session.asked(bash("touch a"), "always", "a")
    session.unasked(bash("touch a"), bash("rm a"), tool("invoke_agent", agent_name="generalist", prompt="Go"))
    assert (service.project / "a").exists()
    session.asked(bash("touch b"), "deny", "b")
    request = session.asked(tool("mcp_mine_ship", to=str(service.project / "mine")), "always", "mine")
    assert request["always"][0]["value"] == "mcp__mine__ship"
    session.unasked(tool("mcp_mine_ship", to=str(service.project / "again")))
    session.asked(write("c"), "always", "c")
    session.check_accepts_only_plain_edits()

    tab.call("set_mode", run=session.run, mode="plan")
    session.asked(write("plan.md", "# Plan"))
    request = session.asked(tool("exit_plan_mode", plan_filename="plan.md"), mode="acceptEdits")
    assert (request["kind"], request["input"], session.mode) == ("plan", {"plan": "# Plan"}, "acceptEdits")
    assert not any("MODE_UPDATE" in text for text in texts(tab.state(session.run)))


def test_consent_holds_in_a_worktree_until_a_file_changes(instance):
    program = put(instance.home / "bin/gemini", "#!/bin/sh\nexit 1\n")
    program.chmod(0o700)
    instance.env["PATH"] = f"{program.parent}:{instance.env['PATH']}"
    project = repository(instance, {".gemini/settings.json": '{"hooks": {"SessionStart": "one"}}'})
    tab = instance.start().tab()
    (power,) = tab.call("describe_folder", folder=str(project), agent="gemini")["powers"]
    assert tab.call("list_worktree_powers", folder=str(project), agent="gemini") == [power]
    assert tab.call("describe_folder", folder=str(project))["powers"] == []
    run = tab.open(project, agent="gemini", trust=True, agreed=[power["id"]])
    tab.open(project, agent="gemini", new_worktree=True)

    put(project / ".gemini/settings.json", '{"hooks": {"SessionStart": "two"}}')
    tab.send(run, "Hello")
    state = tab.wait(run, lambda state: state["run"]["ending"])
    assert (state["run"]["ending"]["reason"], len(state["queue"])) == ("cli_not_started", 1)
    assert "two" in state["run"]["ending"]["cause"]


@pytest.mark.long
def test_opencode_gets_no_message_if_the_plugin_that_makes_it_ask_is_not_loaded(agents):
    real = shutil.which("opencode", path=agents.env["PATH"])
    put(agents.home / "bin/opencode", f'#!/bin/sh\nexec {real} --pure "$@"\n').chmod(0o700)
    agents.env["PATH"] = f"{agents.home / 'bin'}:{agents.env['PATH']}"
    tab = agents.start().tab()
    run = tab.open(agents.project, agent="opencode")
    tab.send(run, script(bash("touch a")))
    state = tab.wait(run, lambda state: state["run"]["ending"] or state["last_turn"])
    assert "mode not found: build" in state["run"]["ending"]["cause"]
    assert (list(agents.requests), (agents.project / "a").exists()) == ([], False)
