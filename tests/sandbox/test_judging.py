"""What the sandbox decides with no CLI: the bounds of a folder, wider settings, and odd calls."""

import os
import shutil
from pathlib import Path

import pytest

import etabli
from etabli.protocol.private.run_folder import Launch
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.sandbox import availability
from etabli.workers.drivers.claude.sandbox.bounds import bounds_of
from etabli.workers.drivers.claude.sandbox.calls import Denial, judge
from etabli.workers.drivers.claude.sandbox.settings import check_not_widened
from tests.support.checkouts import keep_git_to
from tests.support.files import executable, link, put


@pytest.fixture
def home(tmp_path, monkeypatch):
    keep_git_to(tmp_path, monkeypatch)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / ".claude"))
    monkeypatch.setenv("ETABLI_OWNER", str(tmp_path / ".local/state/etabli"))
    monkeypatch.setenv("ETABLI_CONFIG_FILE", str(tmp_path / ".config/etabli/config.toml"))
    return tmp_path


def bounds_in(folder, **variables):
    folder.mkdir(parents=True, exist_ok=True)
    launch = Launch(idle_timeout=1, request_timeout=1, variables=variables)
    return bounds_of(Run(run="r", cwd=str(folder), opened_at=0), launch)


def test_a_folder_around_which_no_sandbox_would_hold_is_refused(home):
    for folder, words in {
        ".": "holds your home",
        ".local": "overlaps",
        ".config": "overlaps",
        ".local/state/etabli/shop.worktrees/night": "overlaps",
        ".claude/skills": "programs are run from",
        "app/[slug]": "for a pattern",
    }.items():
        with pytest.raises(Refusal, match=words):
            bounds_in(home / folder)
    with pytest.raises(Refusal, match="programs are run from"):
        bounds_in(home / "shop", PATH="/usr/bin:")


def test_what_is_installed_or_linked_into_the_folder_is_protected(home, monkeypatch):
    folder = home / "dotfiles"
    link(home / ".config/etabli/environment", folder / "environment")
    link(home / ".claude/settings.json", folder / "claude.json")
    link(home / "installed/etabli/workers", folder / "source/workers")
    monkeypatch.setattr(etabli, "__path__", [str(home / "installed/etabli")])
    monkeypatch.setattr("sys.prefix", str(folder / ".venv"))
    bounds = bounds_in(folder, BASH_ENV="env.sh")
    assert bounds.hides(folder / "environment")
    assert {folder / name for name in ("claude.json", "source/workers", ".venv", "env.sh")} <= set(
        bounds.protected
    )


def test_a_setting_that_would_widen_the_sandbox_is_named(home):
    bounds, file = bounds_in(home / "shop"), home / "shop/.claude/settings.json"
    for settings, words in [
        ({"sandbox": {"network": {"allowedDomains": ["127.0.0.1"]}}}, "allowedDomains"),
        ({"sandbox": {"network": {"allowUnixSockets": ["a.sock"]}}}, "allowUnixSockets"),
        ({"sandbox": {"network": {"httpProxyPort": 1}}}, "httpProxyPort"),
        ({"sandbox": {"inventedLater": True}}, "inventedLater"),
        ({"sandbox": {"filesystem": {"allowWrite": ["../*"]}}}, "allowWrite"),
        ({"sandbox": {"filesystem": {"allowRead": ["~/.local/*/etabli"]}}}, "allowRead"),
        ({"permissions": {"additionalDirectories": ["~"]}}, "additionalDirectories"),
        ({"permissions": {"allow": ["Edit(~/bin/**)"]}}, "Edit"),
        ({"permissions": {"allow": ["WebFetch(domain:127.0.0.1)"]}}, "WebFetch"),
        ({"hooks": {"PermissionRequest": [{}]}}, "PermissionRequest"),
        ({"env": {"CLAUDE_CODE_SHELL_PREFIX": "env"}}, "SHELL_PREFIX"),
    ]:
        with pytest.raises(Refusal, match=words):
            check_not_widened(settings, file, bounds)
    harmless = {
        "sandbox": {"enabled": False, "network": {"allowedDomains": []}, "filesystem": {"denyRead": ["~"]}},
        "permissions": {"allow": ["Bash", "Edit(/src/**)", "Read(~/**)"]},
    }
    check_not_widened(harmless, file, bounds)


def test_a_tool_that_acts_outside_the_sandbox_is_denied_or_gets_a_card(home):
    bounds = bounds_in(home / "shop")
    for tool, input, expected in [
        ("Grep", {"pattern": "."}, None),
        ("Grep", {"pattern": ".", "path": "~"}, "denied"),
        ("Glob", {"pattern": "*", "path": "../.config/etabli"}, "denied"),
        ("Read", {"file_path": str(bounds.attachments / "../record.json")}, "denied"),
        ("MultiEdit", {"file_path": "inner/.GIT/config"}, "denied"),
        ("Write", {"file_path": "~/.claude/projects/shop/memory/MEMORY.md"}, None),
        ("EnterWorktree", {}, "denied"),
        ("Agent", {"isolation": "worktree"}, "sandbox"),
        ("SendMessage", {"to": "own"}, None),
        ("SendMessage", {"to": "another session"}, "sandbox"),
        ("CronCreate", {"prompt": "Look", "durable": True}, "sandbox"),
        ("ScheduleWakeup", {"prompt": "/add-dir ~"}, "sandbox"),
        ("ScheduleWakeup", {"prompt": "/loop look"}, None),
        ("InventedLater", {}, "sandbox"),
    ]:
        verdict = judge(tool, input, bounds, cwd=home / "shop", port=1, agents={"own"})
        assert ("denied" if isinstance(verdict, Denial) else verdict) == expected, (tool, input)


def test_a_bubblewrap_that_cannot_start_gets_its_remedy(tmp_path, monkeypatch):
    executable(tmp_path / "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    link(tmp_path / "socat", Path(shutil.which("socat")))
    monkeypatch.setattr(availability, "_APPARMOR", tmp_path / "restricted")
    for restricted, words in (("0", "uid map.*allow user namespaces"), ("1", "AppArmor.*a profile")):
        put(tmp_path / "restricted", restricted)
        with pytest.raises(Refusal, match=words):
            availability.check_available({"PATH": os.fspath(tmp_path)})
