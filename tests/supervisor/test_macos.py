"""What macOS does differently, played on Linux. None of this has run on a Mac."""

import fcntl
import os
import subprocess
import unicodedata
from pathlib import Path
from unittest import mock

import psutil
import pytest

from etabli.ops.services.manager import carried_variables
from etabli.protocol.private.run_folder import OWNER_VARIABLE, RUN_VARIABLE
from etabli.supervisor.folders.pasted import resolve_folder
from etabli.supervisor.processes.environment import Environment
from etabli.supervisor.processes.listing import ProcessListing


def test_memory_is_shown_where_the_full_figures_need_root(tmp_path):
    def memory_full_info(process):
        raise psutil.AccessDenied(process.pid)

    marks = {OWNER_VARIABLE: str(tmp_path), RUN_VARIABLE: "r"}
    with (
        subprocess.Popen(
            ["/bin/cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=marks, start_new_session=True
        ) as cat,
        mock.patch.object(psutil.Process, "memory_full_info", memory_full_info),
    ):
        os.write(cat.stdin.fileno(), b"a")
        cat.stdout.read(1)
        (tree,) = ProcessListing(str(tmp_path), []).trees()
        assert [each.memory for each in tree.processes] == [psutil.Process(cat.pid).memory_info().rss]


def test_a_folder_takes_the_case_of_the_disk_and_the_composed_form(tmp_path, monkeypatch):
    on_disk = tmp_path / unicodedata.normalize("NFD", "Café")
    on_disk.mkdir()
    # Other spellings of one folder: links, which `resolve` is kept from seeing through.
    for spelling in ("café", "Café"):
        (tmp_path / spelling).symlink_to(on_disk)
    monkeypatch.setattr(Path, "resolve", lambda path: path)
    monkeypatch.setattr(fcntl, "F_GETPATH", 50, raising=False)
    with mock.patch.object(
        fcntl,
        "fcntl",
        lambda fd, _, room: bytes(Path(f"/proc/self/fd/{fd}").readlink()).ljust(len(room), b"\0"),
    ):
        assert resolve_folder("café", tmp_path, tmp_path) == tmp_path / "Café"


def test_where_the_two_forms_are_two_folders_each_keeps_its_own(tmp_path):
    for form in ("NFD", "NFC"):
        folder = tmp_path / unicodedata.normalize(form, "Café")
        folder.mkdir()
    for folder in tmp_path.iterdir():
        assert resolve_folder(str(folder), tmp_path, tmp_path) == folder


@pytest.mark.parametrize(
    ("written", "passed"),
    [("/a/.claude/", "/a/.claude/"), ("/a//./b", "/a//./b"), ("b/", "/b/"), ("~/b/", "/home/zoe/b/")],
)
def test_the_text_that_names_the_keychain_item_is_passed_on_as_written(monkeypatch, written, passed):
    monkeypatch.chdir("/")
    with mock.patch.dict(os.environ, {"CLAUDE_CONFIG_DIR": written, "HOME": "/home/zoe"}, clear=True):
        assert Environment(os.environ, Path("/s")).variables["CLAUDE_CONFIG_DIR"] == passed
        assert carried_variables()["CLAUDE_CONFIG_DIR"] == passed
