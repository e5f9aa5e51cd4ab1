"""OpenCode. By itself it runs every tool unasked, so it is started with `opencode_plugin.js`."""

import json
import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.consent import Power, PowerKind
from etabli.protocol.modes import Mode
from etabli.protocol.private.disk import write_private
from etabli.protocol.refusals import Refusal
from etabli.protocol.requests import Grant, RequestOption
from etabli.protocol.run import Caveat
from etabli.workers.drivers.acp.profiles.config_files import home_in, overlaid, read_settings, settings_in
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
from etabli.workers.drivers.acp.profiles.shapes import change_in, changes_of, edit_of, numbered, plain
from etabli.workers.git.repository import up_to_root
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in, without

_PLUGIN = Path(__file__).with_name("opencode_plugin.js")
_CONFIG = "OPENCODE_CONFIG_CONTENT"
# The plugin switches these back on. So if it fails to load, no message reaches the model.
_SWITCHED_OFF = {"agent": {"build": {"disable": True}, "plan": {"disable": True}}}
# Before it loads a plugin, OpenCode waits for an installation from npm, which offline would take minutes.
_NPM = {"npm_config_fetch_retries": "0", "npm_config_fetch_timeout": "15000"}
_CONFIG_FILES = ("opencode.json", "opencode.jsonc")
_HARMLESS = (
    "$schema",
    "model",
    "small_model",
    "theme",
    "keybinds",
    "tui",
    "compaction",
    "watcher",
    "username",
)
_SETTINGS: dict[str, PowerKind] = {"mcp": "server", "agent": "agent", "mode": "agent", "command": "command"}
_FILES: dict[str, PowerKind] = {
    **dict.fromkeys(("plugin", "plugins", "tool", "tools"), "plugin"),
    **dict.fromkeys(("agent", "agents", "mode", "modes"), "agent"),
    **dict.fromkeys(("command", "commands"), "command"),
}
# What holds only words, and what OpenCode itself puts in the folder. Only a plugin or a tool runs a package.
_SKIPPED = (
    *(*_CONFIG_FILES, "skill", "skills", "plans", "themes"),
    *("node_modules", "package.json", "package-lock.json", "bun.lock", ".gitignore"),
)
# OpenCode's tools that clients can draw as they are, once their arguments are renamed.
_TOOLS = {
    "bash": "Bash",
    "read": "Read",
    "write": "Write",
    "edit": "Edit",
    "grep": "Grep",
    "glob": "Glob",
    "webfetch": "WebFetch",
    "websearch": "WebSearch",
    "todowrite": "TodoWrite",
    "skill": "Skill",
}
_ARGUMENTS = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "replaceAll": "replace_all",
    "name": "skill",
}
# A request says the same again under these keys.
_REPEATED = ("filepath", "diff", "parentDir", "directories", "patterns")
# OpenCode decides how many words of a command its rule covers: one for most programs, and up to three, as in
# `npm run test`.
_ALIKE = "any command with the same program, or subcommand, as a part of this one"


class OpenCode(Profile):
    modes = KNOWN_AGENTS["opencode"].modes
    # Several that start at once race to make or upgrade OpenCode's database, and each loser exits.
    start_retries = 2

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        """Plugins and custom tools run inside OpenCode's own process, and ask only if they choose to."""
        projects = list(up_to_root(folder))
        tops = [*_users_folders(env), *(place / ".opencode" for place in projects)]
        code = (top / name for top in tops for name, kind in _FILES.items() if kind == "plugin")
        files = (place / name for place in (*tops, *projects) for name in _CONFIG_FILES)
        chosen = [Path(env["OPENCODE_CONFIG"])] if env.get("OPENCODE_CONFIG") else []
        configs = [*map(read_settings, (*files, *chosen)), settings_in(env, _CONFIG)]
        named = (each for config in configs for each in list_in(config, "plugin"))
        found = [
            *(path for path in code if any(path.glob("*.[jt]s"))),
            *(each[0] if isinstance(each, list) and each else each for each in named),
        ]
        return unasked("what its plugins and custom tools do ({})", found)

    def powers(self, folder: Path) -> list[Power]:
        """Searches every parent folder, as OpenCode does outside a repository.

        It does not stop at a `.git`, which may not be a real repository.
        """
        search = PowerSearch(folder, own := _users_folders(os.environ))
        for place in (folder, *folder.parents):
            top = place / ".opencode"
            for holder in filter(search.is_projects, (place, top)):
                for name in _CONFIG_FILES:
                    search.settings(holder / name, _SETTINGS, _HARMLESS)
            if top not in own and search.is_projects(top):
                search.files(top, _FILES, _SKIPPED)
        return search.powers

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        if "--pure" in command or env.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            raise Refusal("bad_settings", "with --pure or OPENCODE_PURE, OpenCode cannot be made to ask")
        given = settings_in(env, _CONFIG)
        # A copy, since an upgrade can replace the original while the agent lives.
        write_private(plugin := scratch / "ask.js", _PLUGIN.read_bytes())
        # OpenCode also listens on a port, where anyone on the machine could otherwise answer its requests.
        ours = {"OPENCODE_SERVER_PASSWORD": secrets.token_urlsafe()}
        ours |= {name: value for name, value in _NPM.items() if name not in env and name.upper() not in env}
        options = {"commandsEnv": dict.fromkeys([*ours, _CONFIG], "")}
        plugins = [*list_in(given, "plugin"), [plugin.as_uri(), options]]
        config = overlaid(given, _SWITCHED_OFF) | {"plugin": plugins}
        return Start(command, {**env, **ours, _CONFIG: json.dumps(config)})

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        return (Setting("mode", "plan" if mode == "plan" else "build"),)

    def shape(self, call: Json) -> Shape | None:
        name, given = _name(call), dict_in(call, "rawInput")
        if name == "apply_patch" and (files := list(_patched(call))):
            return edit_of(files)
        # OpenCode turns a malformed call into a call of the tool "Invalid Tool", which succeeds.
        if call.get("title") == "Invalid Tool" and given.keys() - {"cwd"} == {"tool", "error"}:
            return Shape("Invalid call", {"tool": given["tool"]})
        if name not in _TOOLS:
            return plain(call | {"title": ""}, "Subagent" if name == "task" else name) if name else None
        # A model can add an argument under the name that we give to another. OpenCode would ignore it.
        renamed = {_ARGUMENTS[key]: value for key, value in given.items() if key in _ARGUMENTS}
        input = without(given, *_REPEATED, *_ARGUMENTS) | renamed
        # It also replaces text that is only close to `oldString`, so its own diff is the truer.
        if name == "edit" and (changes := changes_of(call)) and changes[0]["old"]:
            return edit_of(changes, without(input, "old_string", "new_string"))
        return Shape(_TOOLS[name], {key: value for key, value in input.items() if value is not None})

    def result(self, call: Json) -> str | None:
        shown = dict_in(_facts(call), "display")
        if shown.get("type") == "file":
            return numbered(string_in(shown, "text"), shown.get("lineStart"))
        return None

    def exit_code(self, call: Json) -> object:
        return _facts(call).get("exit")

    def reason(self, call: Json) -> str:
        if folders := _outside(call):
            return f"It reaches outside the run's folder: {folders}"
        return "It has made this same call three times in a row." if _is_loop(call) else ""

    def lasting(self, option: RequestOption, call: Json) -> Lasting | None:
        """OpenCode says only "Always allow", and keeps the rule until its process ends."""
        name = _name(call)
        if folders := _outside(call):
            return Lasting(Grant("directory", folders, "session"), "Always allow this folder")
        # For a read, OpenCode's rule would allow every file, even those that the person's rules deny.
        if _is_loop(call) or name in ("read", ""):
            return None
        if dict_in(call, "_last").get("kind") == "edit":
            return ACCEPT_EDITS
        if name == "bash":
            return rule(_ALIKE, "Always allow such commands")
        return rule(_TOOLS.get(name, name), "Always allow this tool")


def _users_folders(env: Mapping[str, str]) -> list[Path]:
    home = home_in(env)
    chosen = [Path(env["OPENCODE_CONFIG_DIR"])] if env.get("OPENCODE_CONFIG_DIR") else []
    return [Path(env.get("XDG_CONFIG_HOME") or home / ".config", "opencode"), home / ".opencode", *chosen]


def _name(call: Json) -> str:
    """A call is announced under its tool's name, before its input is known."""
    first = dict_in(call, "_first")
    if first.get("kind") == "execute":
        return "bash"
    return string_in(first, "title") if first.get("sessionUpdate") == "tool_call" else ""


def _facts(call: Json) -> Json:
    return dict_in(dict_in(call, "rawOutput"), "metadata")


def _asked(call: Json) -> Json:
    return dict_in(dict_in(call, "_last"), "rawInput")


def _outside(call: Json) -> str:
    asked = _asked(call)
    return string_in(asked, "parentDir") or ", ".join(map(str, list_in(asked, "directories")))


def _is_loop(call: Json) -> bool:
    return dict_in(call, "_last").get("title") == "doom_loop"


def _patched(call: Json) -> Iterator[Json]:
    """From each file's own patch, since OpenCode sends no diff for one that is indented throughout."""
    for file in list_in(dict_in(call, "rawInput"), "files") or list_in(_facts(call), "files"):
        path, kind = string_in(file, "filePath"), string_in(file, "type")
        move = {"moved_to": target} if (target := string_in(file, "movePath")) else {}
        for hunk in re.split(r"^@@ .*\n", string_in(file, "patch"), flags=re.MULTILINE)[1:] or [""]:
            lines = [f"{line}\n" for line in hunk.split("\n")]
            old, new = ("".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+")
            ends = {"add": {"old": None}, "delete": {"new": None}}.get(kind, {})
            yield change_in(path, old, new) | ends | move
