"""Permission rules, and the settings files that hold them."""

import contextlib
import json
import re
from pathlib import Path
from typing import Any

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.controls import RuleScope
from etabli.workers.drivers.claude.files import config_folder, member, read_object
from etabli.workers.drivers.claude.settings.rewriting import rewrite
from etabli.workers.git.command import GitError, git, git_line
from etabli.workers.git.repository import main_checkout

_RULE = re.compile(r"((?:[A-Z]|mcp__)[\w*-]*)(?:\((.+)\))?", re.DOTALL)
_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in "\\()"})
_LOCAL = ".claude/settings.local.json"


def spelled(tool: str, content: str | None) -> str:
    """Spells a rule as the CLI does in a settings file."""
    return f"{tool}({content.translate(_ESCAPES)})" if content else tool


def parts_of(rule: str) -> tuple[str, str | None] | None:
    """The tool and what is in the parentheses, or None if that is no rule."""
    found = _RULE.fullmatch(rule)
    return (found[1], found[2] and re.sub(r"\\([\\()])", r"\1", found[2])) if found else None


def files_of(scope: RuleScope, folder: Path) -> list[Path]:
    """The files whose rules have that scope. The CLI saves to the first."""
    if scope == "project":
        return list(dict.fromkeys([(main_checkout(folder) or folder) / _LOCAL, folder / _LOCAL]))
    return [(config_folder() if scope == "user" else folder / ".claude") / "settings.json"]


def add_to(scope: RuleScope, folder: Path, rule: str) -> bool:
    """Returns False if the rule was there already."""
    file = files_of(scope, folder)[0]
    is_new, settings = not file.exists(), _read(file, scope)
    rules = settings.setdefault("permissions", {}).setdefault("allow", [])
    if rule in rules:
        return False
    rules.append(rule)
    _write(file, settings)
    if is_new and scope == "project":
        _keep_out_of_git(file.parent.parent)
    return True


def remove_from(scope: RuleScope, folder: Path, rule: str) -> bool:
    """Returns False if the rule was not there."""
    was_there = False
    for file in files_of(scope, folder):
        permissions = (settings := _read(file, scope)).get("permissions", {})
        if rule in permissions.get("allow", ()):
            permissions["allow"] = [each for each in permissions["allow"] if each != rule]
            _write(file, settings)
            was_there = True
    return was_there


def is_in_project(folder: Path, rule: str) -> bool:
    files = (*files_of("project", folder), *files_of("shared", folder))
    lists = (member(read_object(file), "permissions", "allow") for file in files)
    return any(isinstance(each, list) and rule in each for each in lists)


def _read(file: Path, scope: RuleScope) -> dict[str, Any]:
    # A project's link could lead anywhere, to the user's own settings too.
    if scope != "user" and (file.is_symlink() or file.parent.is_symlink()):
        raise Refusal("bad_rule", f"{file} is behind a link")
    try:
        settings = json.loads((file.read_bytes().strip() if file.is_file() else b"") or b"{}")
        if isinstance(settings.get("permissions", {}).get("allow", []), list):
            return dict(settings)
    except OSError as error:
        raise Refusal("bad_rule", f"{file}: {error.strerror}") from error
    except (ValueError, AttributeError, RecursionError):
        pass
    raise Refusal("bad_rule", f"{file} is not the JSON that Claude Code writes")


def _write(file: Path, settings: dict[str, Any]) -> None:
    try:
        file.parent.mkdir(exist_ok=True)
        rewrite(file.resolve(), settings, end="\n")
    except OSError as error:
        raise Refusal("bad_rule", f"{file}: {error.strerror}") from error


def _keep_out_of_git(root: Path) -> None:
    """The file is one person's own, and must not be committed with the agent's work."""
    with contextlib.suppress(GitError, OSError):
        if git(root, "ls-files", "--others", "--exclude-standard", "--", _LOCAL):
            excluded = root / git_line(root, "rev-parse", "--git-path", "info/exclude")
            excluded.parent.mkdir(exist_ok=True)
            with excluded.open("a") as lines:
                lines.write(f"\n/{_LOCAL}\n")
