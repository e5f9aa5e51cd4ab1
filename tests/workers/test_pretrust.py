"""Marking a folder as trusted in Claude Code's own file, which a running CLI also writes."""

import json
import os
import time
from pathlib import Path
from unittest import mock

import pytest

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.settings import pretrust
from etabli.workers.drivers.claude.settings.pretrust import mark_trusted


@pytest.fixture
def state_file(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    return tmp_path / ".claude.json"


def test_marking_trust_waits_for_the_clis_lock_and_keeps_all_else(state_file, tmp_path, monkeypatch):
    lock, real = tmp_path / ".claude.json.lock", tmp_path / "dotfiles.json"
    kept = {"big": 2**70, "half": "\ud83c", "projects": {"/é": {"allowedTools": ["Bash"]}, "/b": {}}}
    state_file.symlink_to(real)
    lock.mkdir()

    def the_cli_writes_and_unlocks(seconds):
        real.write_text("\ufeff" + json.dumps(kept))
        real.chmod(0o640)
        lock.rmdir()

    monkeypatch.setattr(pretrust, "time", mock.Mock(wraps=time, sleep=the_cli_writes_and_unlocks))
    mark_trusted(Path("/é"))
    kept["projects"]["/é"]["hasTrustDialogAccepted"] = True
    assert json.loads(state_file.read_text()) == kept
    assert (state_file.is_symlink(), real.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (
        True,
        0o640,
        2,
    )


def test_a_stale_lock_is_taken_over_and_a_damaged_file_is_left_alone(state_file, tmp_path):
    (tmp_path / ".claude.json.lock").mkdir()
    os.utime(tmp_path / ".claude.json.lock", (0, 0))
    state_file.write_text('{"cut')
    with pytest.raises(Refusal, match="not the JSON"):
        mark_trusted(Path("/a"))
    assert (state_file.read_text(), list(tmp_path.iterdir())) == ('{"cut', [state_file])
