"""Gemini CLI. It is given an administrator's policy, which outranks every rule of a user or a project."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.consent import Power, PowerKind
from etabli.protocol.modes import Mode
from etabli.protocol.private.disk import state_folder
from etabli.protocol.requests import Grant, RequestOption
from etabli.protocol.run import Caveat
from etabli.workers.drivers.acp.profiles.config_files import (
    as_toml,
    home_in,
    is_there,
    read_settings,
    read_text,
)
from etabli.workers.drivers.acp.profiles.powers import PowerSearch
from etabli.workers.drivers.acp.profiles.profile import (
    ACCEPT_EDITS,
    Lasting,
    Profile,
    Setting,
    Shape,
    Start,
    rule,
    unasked,
)
from etabli.workers.drivers.acp.profiles.shapes import changes_of, edit_of, texts_of
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in

_SYSTEM_FOLDERS = (Path("/etc/gemini-cli"), Path("/Library/Application Support/GeminiCli"))
_ACTING = ["run_shell_command", "write_file", "replace", "web_fetch", "activate_skill", "discovered_tool_*"]
_ASKING: list[Json] = [
    # With no pattern, Gemini CLI would still run the commands that it takes for safe.
    {"toolName": _ACTING, "argsPattern": ".", "decision": "ask_user", "priority": 500},
    {"toolName": "*", "mcpName": "*", "decision": "ask_user", "priority": 500},
    {"toolName": "exit_plan_mode", "modes": ["plan"], "decision": "ask_user", "priority": 500},
    {"toolName": "run_shell_command", "modes": ["plan"], "decision": "deny", "priority": 600},
    # A subagent's request reaches no client, and the turn would wait for ever. These two only read.
    {"toolName": "invoke_agent", "decision": "deny", "priority": 600},
    {"toolName": ["codebase_investigator", "cli_help"], "decision": "allow", "priority": 700},
    # It changes nothing but the list on the screen.
    {"toolName": "write_todos", "decision": "allow", "priority": 500},
]
_DENIAL_PRIORITY = 900
# Flags that a custom agent's command may have. They would stop it from asking, or clash with ours.
_MODE_FLAGS = re.compile(r"-y|--yolo(=.*)?|--approval-mode=.*")
_HARMLESS = ("$schema", "model", "ui", "output")
_SETTINGS: dict[str, PowerKind] = {"mcpServers": "server", "hooks": "hook"}
_FILES: dict[str, PowerKind] = {
    "agents": "agent",
    "commands": "command",
    "extensions": "plugin",
    "hooks": "hook",
    "policies": "allow",
}
# The last two are read by its reviewer on GitHub, not by the CLI.
_SKIPPED = ("settings.json", ".env", "skills", "GEMINI.md", "config.yaml", "styleguide.md")
_SHELL_NOTE = re.compile(
    r"\[(?:in (?P<cwd>.*?)|current working directory .*?)\]"
    r"(?: \((?P<description>.*)\))?(?P<more> \[background\])?"
)
_SEARCH = re.compile(r"'(?P<pattern>.*)'(?: in (?P<glob>.*?))?(?: within (?P<path>.*))?", re.DOTALL)
_MODE_UPDATE = re.compile(r"\[MODE_UPDATE\] (\w+)")
_PLAN = re.compile(r"Requesting plan approval for: (/.*/\.gemini/tmp/.*/plans/[^/]*\.md)")


class Gemini(Profile):
    modes = KNOWN_AGENTS["gemini"].modes
    barred_commands = frozenset({"extensions"})

    def __init__(self) -> None:
        # The last plan as its card showed it, since its file can change or go.
        self._plan: tuple[str, str | None] = ("", None)

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        # It ignores the policy that it is given if the system has one, or if its path has a comma.
        if any(any(top.glob("policies/*.toml")) for top in _SYSTEM_FOLDERS) or "," in str(state_folder()):
            return (Caveat("may_not_ask"),)
        servers = (
            each for settings in _settings(folder, env) for each in dict_in(settings, "mcpServers").items()
        )
        trusted = (name for name, server in servers if isinstance(server, dict) and server.get("trust"))
        is_contained = env.get("GEMINI_SANDBOX", "") not in ("", "0", "false") or any(
            dict_in(settings, "tools").get("sandbox") for settings in _settings(folder, env)
        )
        # It then starts again inside its sandbox, where the policy's file may be out of sight.
        contained = [
            Caveat("unasked", "what its own rules allow, since it runs in its own sandbox")
        ] * is_contained
        return *contained, *unasked("the tools of the MCP servers that its settings trust ({})", trusted)

    def powers(self, folder: Path) -> list[Power]:
        search = PowerSearch(folder, [_users_folder(os.environ)])
        if search.is_projects(top := folder / ".gemini"):
            search.settings(top / "settings.json", _SETTINGS, _HARMLESS)
            search.files(top, _FILES, _SKIPPED)
        # It loads the first of these that it finds.
        files = (place / name for place in (folder, *folder.parents) for name in (".gemini/.env", ".env"))
        nearest = next(filter(is_there, files), None)
        if nearest and nearest.parent != Path.home() and search.is_projects(nearest.parent):
            search.variables(nearest)
        return search.powers

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        # What a person's own policy denies must not become a question.
        denials = [each | {"priority": _DENIAL_PRIORITY} for each in _denials(folder, env)]
        policy = scratch / "policies"
        shutil.rmtree(policy, ignore_errors=True)
        policy.mkdir(mode=0o700)
        # Gemini CLI skips a whole file for one faulty rule, so a copied denial shares a file with no other.
        for number, rules in enumerate([_ASKING, *([each] for each in denials)]):
            (policy / f"{number}.toml").write_bytes(f"rule = {as_toml(rules)}\n".encode(errors="replace"))
        line = "\0".join(command).replace("--approval-mode\0", "--approval-mode=")
        kept = [word for word in line.split("\0") if not _MODE_FLAGS.fullmatch(word)]
        flags = ["--approval-mode=default", f"--admin-policy={policy}"]
        # The person has agreed to the folder's files by now, and Gemini CLI cannot put its own question.
        return Start([*kept, *flags], {"GEMINI_CLI_TRUST_WORKSPACE": "true", **env})

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        return (Setting("mode", "plan" if mode == "plan" else "default"),)

    def reported_in(self, text: str) -> Setting | None:
        return Setting("mode", found[1]) if (found := _MODE_UPDATE.fullmatch(text)) else None

    def shape(self, call: Json) -> Shape | None:
        """Gemini CLI sends no input for a call, only a title and a note."""
        title, note = string_in(call, "title"), "\n".join(texts_of(dict_in(call, "_first")))
        if tool := _mcp_tool(call):
            return Shape(tool, {"call": title} | ({"details": note} if note else {}))
        match call.get("kind"):
            case "execute" if title:
                found = _SHELL_NOTE.fullmatch(note)
                told = found.groupdict() if found and not found["more"] else {"details": note}
                return Shape(
                    "Bash", {"command": title} | {key: value for key, value in told.items() if value}
                )
            case "edit" if files := changes_of(call):
                # Gemini CLI reports a file that is only emptied as deleted.
                return edit_of([file | {"new": file["new"] or ""} for file in files])
            case "search" if found := _SEARCH.fullmatch(title):
                return Shape("Grep", {key: value for key, value in found.groupdict().items() if value})
            case "fetch" if title:
                return Shape("WebFetch", {"prompt": title})
            case "other" if (found := _PLAN.fullmatch(title)) and (plan := self._plan_of(call, found[1])):
                return Shape("ExitPlanMode", {"plan": plan})
        return None

    def _plan_of(self, call: Json, file: str) -> str | None:
        if self._plan[0] != (id := string_in(call, "toolCallId")):
            self._plan = id, read_text(Path(file))
        return self._plan[1]

    def reason(self, call: Json) -> str:
        if call.get("kind") == "fetch" and string_in(call, "title").endswith('..."'):
            return "Gemini CLI shows only the start of this prompt. It also fetches any address in the rest."
        return ""

    def offered(self, options: list[RequestOption]) -> list[RequestOption]:
        return sorted(options, key=lambda option: option.id == "proceed_always_server")

    def lasting(self, option: RequestOption, call: Json) -> Lasting | None:
        """Our policy overrules what Gemini CLI remembers as allowed, except for the tools of MCP servers.

        So for edits and commands, it is the driver that remembers.
        """
        tool = _mcp_tool(call)
        match option.id, call.get("kind"):
            case "proceed_always_tool", _:
                return rule(tool, option.label)
            case "proceed_always_server", _:
                return rule(tool.rpartition("__")[0], option.label)
            case "proceed_always", "edit":
                return ACCEPT_EDITS
            case "proceed_always", "execute":
                grant = Grant("rule", f"Bash({string_in(call, 'title')})", "session")
                return Lasting(grant, "Always allow this command", kept_by="driver")
        return None


def _mcp_tool(call: Json) -> str:
    names = dict_in(dict_in(dict_in(call, "_meta"), "gemini-cli"), "mcp")
    return f"mcp__{string_in(names, 'server_name')}__{string_in(names, 'tool_name')}" if names else ""


def _users_folder(env: Mapping[str, str]) -> Path:
    return Path(env.get("GEMINI_CLI_HOME") or home_in(env), ".gemini")


def _settings(folder: Path, env: Mapping[str, str]) -> list[Json]:
    tops = (*_SYSTEM_FOLDERS, _users_folder(env), folder / ".gemini")
    return [read_settings(top / "settings.json") or {} for top in tops]


def _denials(folder: Path, env: Mapping[str, str]) -> Iterator[Json]:
    """The denials in the person's own policies.

    One that an allowance outranks is left out. It is the default behind a list of exceptions, and at our
    priority it would deny those too.
    """
    settings = _settings(folder, env)
    named = (
        path
        for each in settings
        for key in ("policyPaths", "adminPolicyPaths")
        for path in list_in(each, key)
    )
    places = [_users_folder(env) / "policies", *(folder / Path(str(path)).expanduser() for path in named)]
    files = (
        file for place in places for file in (place, *sorted(place.glob("*.toml"))) if file.suffix == ".toml"
    )
    rules = [
        each for file in files for each in list_in(read_settings(file), "rule") if isinstance(each, dict)
    ]
    allowances = [each for each in rules if each.get("decision") in ("allow", "ask_user")]
    for each in rules:
        if each.get("decision") == "deny" and not any(_is_exception(other, each) for other in allowances):
            yield each


def _is_exception(allowance: Json, denial: Json) -> bool:
    is_narrow = any(key in denial for key in ("commandPrefix", "commandRegex", "argsPattern"))
    ranks = [each.get("priority") for each in (allowance, denial)]
    is_above = all(isinstance(rank, int) for rank in ranks) and allowance["priority"] > denial["priority"]
    denied, allowed = _tools(denial), _tools(allowance)
    return is_above and not is_narrow and ("*" in denied or bool(denied & allowed))


def _tools(rule: Json) -> set[str]:
    return {*map(str, list_in(rule, "toolName"))} or {string_in(rule, "toolName")}
