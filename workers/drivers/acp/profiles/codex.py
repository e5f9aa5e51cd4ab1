"""Codex, behind the adapter `codex-acp`.

It is kept in its read-only sandbox, and asks to leave it. The adapter's other modes let a model, or nobody,
answer in the person's place.
"""

import contextlib
import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from etabli.protocol.agents import KNOWN_AGENTS
from etabli.protocol.consent import Power, PowerKind
from etabli.protocol.modes import Mode
from etabli.protocol.private.disk import write_private
from etabli.protocol.requests import Grant, RequestOption
from etabli.protocol.run import Caveat
from etabli.workers.drivers.acp.profiles.config_files import (
    as_toml,
    home_in,
    overlaid,
    read_settings,
    read_text,
    settings_in,
)
from etabli.workers.drivers.acp.profiles.powers import PowerSearch
from etabli.workers.drivers.acp.profiles.profile import Lasting, Profile, Setting, Shape, Start, unasked
from etabli.workers.drivers.acp.profiles.shapes import changes_of, edit_of, paths_of, plain
from etabli.workers.git.repository import checkout_root
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in, without

_ASKING = {"sandbox_mode": "read-only", "approval_policy": "on-request", "approvals_reviewer": "user"}
_SYSTEM_FOLDER = Path("/etc/codex")
_IN_SANDBOX = (
    "commands in its read-only sandbox, which can read any file but cannot write or reach the network"
)
_HARMLESS = (
    *("model", "review_model", "model_reasoning_effort", "model_reasoning_summary", "model_verbosity"),
    *("plan_mode_reasoning_effort", "personality", "developer_instructions", "project_doc_max_bytes", "tui"),
)
_SETTINGS: dict[str, PowerKind] = {"mcp_servers": "server", "hooks": "hook", "agents": "agent"}
_FILES: dict[str, PowerKind] = {"rules": "allow", "agents": "agent", "plugins": "plugin", "hooks": "hook"}
# A rule allows unless it says otherwise.
_RULE = re.compile(r"^[^#\n]*\bprefix_rule\s*\(", re.MULTILINE)
_STRICT_DECISION = re.compile(r"""^[^#\n]*\bdecision\s*=\s*["'](prompt|forbidden)["']""", re.MULTILINE)
_SEARCH = re.compile(r"Search for '(?P<pattern>.*)'(?: in (?P<path>.*))?", re.DOTALL)
_LISTING = re.compile(r"List files(?: in '(.*)')?", re.DOTALL)
# Codex writes these to its own files, and they then hold in every project.
_SAVED_OPTIONS = ("accept_execpolicy_amendment", "apply_network_policy_amendment", "allow_always")


class Codex(Profile):
    call_variable = "CODEX_TOOL_CALL_ID"
    modes = KNOWN_AGENTS["codex"].modes
    barred_commands = frozenset({"logout"})

    def caveats(self, folder: Path, env: Mapping[str, str]) -> tuple[Caveat, ...]:
        layers = [*_users_folders(env), *_projects_folders(folder, env)]
        rules = (file for layer in layers for file in sorted(layer.glob("rules/*.rules")) if _allows(file))
        files = (layer / name for layer in layers for name in ("hooks.json", "config.toml"))
        hooks = (file for file in files if "PermissionRequest" in dict_in(read_settings(file), "hooks"))
        return (
            Caveat("unasked", _IN_SANDBOX),
            *unasked("the commands that are allowed in {}", rules),
            *unasked("what a hook approves in {}", hooks),
        )

    def powers(self, folder: Path) -> list[Power]:
        """Searches every parent folder, since a setting decides how far up Codex looks.

        Codex's own trust is no guard here: the adapter marks every folder as trusted.
        """
        search = PowerSearch(folder, [*_users_folders(os.environ), Path.home() / ".codex"])
        for top in filter(search.is_projects, (place / ".codex" for place in (folder, *folder.parents))):
            search.settings(top / "config.toml", _SETTINGS, _HARMLESS)
            search.settings(top / "hooks.json", _SETTINGS, ["description"])
            search.files(top, _FILES, ("config.toml", "hooks.json", "skills", "prompts"))
        return search.powers

    def start(self, command: Sequence[str], env: Mapping[str, str], folder: Path, scratch: Path) -> Start:
        """The adapter gives CODEX_CONFIG to a session, but not to the hidden thread that makes its title.

        That thread gets the first message and has tools, so Codex itself is started with the overrides too.
        """
        given = settings_in(env, "CODEX_CONFIG")
        users = _overrides(_config_in(_users_folders(env)))
        layers = [*_users_folders(env), *_projects_folders(folder, env)]
        session = overlaid(given, _overrides(overlaid(_config_in(layers), given)))
        flags = [word for key, value in users.items() for word in ("-c", f"{key}={as_toml(value)}")]
        starter = scratch / "codex"
        line = f'exec {shlex.join(_codex_itself(command, env))} "$@" {shlex.join(flags)}'
        write_private(starter, os.fsencode(f"#!/bin/sh\nunset CODEX_PATH\n{line}\n"))
        starter.chmod(0o700)
        ours = {"CODEX_CONFIG": json.dumps(session), "CODEX_PATH": str(starter)}
        return Start(command, {**env, **ours, "INITIAL_AGENT_MODE": "read-only"})

    def settings(self, mode: Mode) -> tuple[Setting, ...]:
        collaboration = "plan" if mode == "plan" else "default"
        return Setting("mode", "read-only"), Setting("collaboration_mode", collaboration)

    def shape(self, call: Json) -> Shape | None:
        input, title = dict_in(call, "rawInput"), string_in(call, "title")
        if dict_in(call, "_meta").get("is_mcp_tool_call"):
            name = f"mcp__{string_in(input, 'server')}__{string_in(input, 'tool')}"
            return Shape(name, dict_in(input, "arguments"))
        if "senderThreadId" in input:
            told = {key: input[key] for key in ("prompt", "model") if input.get(key)}
            return Shape("Subagent", told | {"description": title})
        match call.get("kind"):
            case "edit":
                return _patch(call)
            case "search" if "query" in input:
                return Shape(
                    "WebSearch", without(input, "type", "id", "action") | {"query": input["query"] or title}
                )
            case "search" if found := _SEARCH.fullmatch(title):
                return Shape("Grep", {key: value for key, value in found.groupdict().items() if value})
            case "read" if found := _LISTING.fullmatch(title):
                return Shape("Glob", {"pattern": f"{found[1]}/*" if found[1] else "*"})
        return None

    def result(self, call: Json) -> str | None:
        output = dict_in(call, "rawOutput")
        if dict_in(call, "_meta").get("is_mcp_tool_call"):
            texts = (string_in(each, "text") for each in list_in(output.get("result"), "content"))
            return string_in(output.get("error"), "message") or "\n".join(filter(None, texts)) or None
        return string_in(call, "_output") if "exit_code" in output else None

    def exit_code(self, call: Json) -> object:
        return dict_in(dict_in(call, "_meta"), "terminal_exit").get("exit_code")

    def reason(self, call: Json) -> str:
        title = string_in(dict_in(call, "_last"), "title")
        return (
            title
            if " network access to " in title and title != string_in(call.get("rawInput"), "command")
            else ""
        )

    def has_failed(self, meta: Json) -> bool:
        return string_in(dict_in(meta, "codex").get("threadStatus"), "type") == "systemError"

    def retry_cause(self, meta: Json) -> str | None:
        error = dict_in(dict_in(meta, "codex"), "error")
        return string_in(error, "message") if error.get("willRetry") else None

    def offered(self, options: list[RequestOption]) -> list[RequestOption]:
        return [option for option in options if "auto_review" not in option.id]

    def lasting(self, option: RequestOption, call: Json) -> Lasting | None:
        is_saved = option.id.partition(":")[0] in _SAVED_OPTIONS
        covered = option.label.removeprefix("Yes, and don't ask again for ").removesuffix(" in this session")
        grant = Grant(
            "option" if covered == option.label else "rule", covered, "user" if is_saved else "session"
        )
        return Lasting(grant, option.label)

    def make_way_for(self, call: Json) -> None:
        """Makes the folders of an allowed patch.

        Codex's sandbox lets it write in them, but not create them.
        """
        if call.get("kind") != "edit":
            return
        for path in (*paths_of(call), *(file["path"] for file in changes_of(call))):
            if Path(path).is_absolute():
                # If the folder cannot be made, Codex fails too, and tells the model.
                with contextlib.suppress(OSError, ValueError):
                    Path(path).parent.mkdir(parents=True, exist_ok=True)


def _users_folders(env: Mapping[str, str]) -> list[Path]:
    return [_SYSTEM_FOLDER, Path(env.get("CODEX_HOME") or home_in(env) / ".codex")]


def _projects_folders(folder: Path, env: Mapping[str, str]) -> list[Path]:
    """Those that Codex loads, from the checkout's root down."""
    root = checkout_root(folder)
    places = (place for place in (*reversed(folder.parents), folder) if place.is_relative_to(root))
    return [place / ".codex" for place in places if place != home_in(env)]


def _config_in(layers: Sequence[Path]) -> Json:
    config: Json = {}
    for layer in layers:
        config = overlaid(config, read_settings(layer / "config.toml") or {})
    return config


def _overrides(config: Json) -> Json:
    """Every tool of an MCP server or an app asks, even one that says that it only reads."""
    prompt = {"default_tools_approval_mode": "prompt"}
    every = {
        "mcp_servers": dict.fromkeys(dict_in(config, "mcp_servers"), prompt),
        "apps": {"_default": prompt},
    }
    tables = {key: config[key] for key in ("mcp_servers", "apps", "plugins") if dict_in(config, key)}
    overrides = overlaid(every, dict(_approvals(tables)))
    return _ASKING | {key: value for key, value in overrides.items() if value}


def _approvals(table: Json) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            if inner := dict(_approvals(value)):
                yield key, inner
        elif key in ("approval_mode", "default_tools_approval_mode"):
            yield key, "prompt"
        elif key == "approvals_reviewer":
            yield key, "user"


def _codex_itself(command: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """The command of the Codex that the adapter would start.

    The last resort is the adapter's own `cli` command, which costs one more process.
    """
    if chosen := env.get("CODEX_PATH"):
        return [chosen]
    adapter = Path(os.path.realpath(command[0]))
    places = adapter.parents if "codex-acp" in adapter.parts[:-1] else ()
    scripts = (place / "node_modules/@openai/codex/bin/codex.js" for place in places)
    return next(([str(script)] for script in scripts if os.access(script, os.X_OK)), [*command, "cli"])


def _allows(rules: Path) -> bool:
    text = read_text(rules) or ""
    return len(_RULE.findall(text)) > len(_STRICT_DECISION.findall(text))


def _patch(call: Json) -> Shape:
    """For a moved file, the diff has the new path and the request has the old one.

    Codex leaves out a long diff, and the call is then shown as it came.
    """
    files, paths = changes_of(call), paths_of(call)
    changed = list(dict.fromkeys(file["path"] for file in files))
    sources = [path for path in paths if path not in changed]
    targets = [path for path in changed if paths and path not in paths]
    if not files or len(sources) != len(targets):
        return plain(call, "apply_patch")
    was_at = dict(zip(targets, sources, strict=True))
    moves = (
        {"path": was_at[path], "moved_to": path} if (path := file["path"]) in was_at else {} for file in files
    )
    return edit_of([file | move for file, move in zip(files, moves, strict=True)])
