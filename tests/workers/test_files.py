"""The tree and the viewer, on real folders and with no service."""

import io
import os
import uuid
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etabli.protocol.commands import ReadFile
from etabli.protocol.refusals import Refusal
from etabli.workers.helpers.project.files import pages
from etabli.workers.helpers.project.files.confinement import find_place, opened
from etabli.workers.helpers.project.files.tree import list_directory
from etabli.workers.helpers.project.files.viewer import read_file
from tests.support.files import put
from tests.support.git import git, repository


def write(folder, files):
    for name, content in files.items():
        put(folder / name, content)


def names(folder, path="", limit=500):
    return list_directory(folder, path, limit).names


def read(folder, path, **fields):
    return read_file(folder, ReadFile("run", str(path), **fields))


def refusal_of(folder, path):
    with pytest.raises(Refusal) as refused:
        read(folder, path)
    return refused.value.problem.code


def test_nothing_outside_secret_or_ignored_is_listed_or_read_by_any_path(home):
    tracked = ("src/a10.ts", "src/a2.ts", "src/B.ts", "src/:(top)é*.ts", "dist/kept.js", ".env.example")
    project = repository(home, dict.fromkeys(tracked, "shown"))
    hidden = (".env", "secrets/a", "src/key.pem", "debug.log", "dist/out.js", "node_modules/dep/index.js")
    write(project, {".gitignore": "*.log\ndist\nnode_modules/\nmirror\n"} | dict.fromkeys(hidden, "hidden"))
    write(project, {"lib/.gitignore": "own\n", "lib/own": "hidden", "lib/shown.log": "shown"})
    write(home.home, {"outside/a": "hidden", "project-twin/a": "hidden"})
    for nested in ("lib", "node_modules/dep"):
        git(home, "init", "-q", nested)
    links = {"in": "src", "out": "../outside", "to-env": ".env", "to-log": "debug.log", "to-git": ".git"}
    for name, target in (links | {"loop": "loop", "broken": "nowhere", "mirror": "src"}).items():
        (project / name).symlink_to(target)
    os.mkfifo(project / "pipe")

    assert names(project) == ["dist/", "in/", "lib/", "src/", ".env.example", ".gitignore"]
    assert names(project, "src") == names(project, "in") == [":(top)é*.ts", "a2.ts", "a10.ts", "B.ts"]
    assert (names(project, "dist"), names(project, "lib")) == (["kept.js"], [".gitignore", "shown.log"])
    assert list_directory(project, "src", 3).more
    for path in ("./src/../src/a2.ts", project / "src/a2.ts", "~/project/src/a2.ts"):
        assert (read(project, path).path, read(project, path).page.text) == ("src/a2.ts", "shown")
    assert read(project / "src", "src/a2.ts").path == "a2.ts"
    refused = {
        "file_outside": (
            "../outside/a",
            "../outside/none",
            "out/a",
            "../project-twin/a",
            home.home,
            "~/outside/a",
        ),
        "file_secret": (".env", "to-env", "secrets", "secrets/a", "in/key.pem", "src/../.env"),
        "file_ignored": ("debug.log", "to-log", "dist/out.js", "lib/own", "mirror/a2.ts", hidden[-1]),
        "file_missing": ("none", "broken", "src/a2.ts/x", "a\0b", "x" * 300),
        "file_unreadable": ("pipe", "loop"),
    }
    refused["file_ignored"] += (".git/config", "to-git/config", "lib/.git/HEAD")
    for code, paths in refused.items():
        assert {path: refusal_of(project, path) for path in paths} == dict.fromkeys(paths, code)

    place = find_place(project, "src/a2.ts")
    write(home.home, {"outside/a2.ts": "hidden"})
    (project / "src").rename(project / "was")
    (project / "src").symlink_to("../outside")
    with pytest.raises(Refusal, match="cannot be read"), opened(project, place):
        pass


def test_a_folder_that_git_does_not_answer_for_still_follows_its_ignore_files(home):
    files = {
        ".gitignore": "\ufeffbuild/\r\n*.log\r\n",
        "a/.gitignore": "!kept.log",
        "a/kept.log": "",
        "a/b.log": "",
    }
    ignored = repository(home, {".gitignore": "scratch\n"}) / "scratch"
    for folder in (home.folder("plain"), ignored):
        write(folder, files | {"build/deep/out": ""})
        assert (names(folder), names(folder, "a")) == (["a/", ".gitignore"], [".gitignore", "kept.log"])
        assert refusal_of(folder, "build/deep/out") == "file_ignored"


def test_each_kind_of_file_is_shown_as_what_it_is(home):
    text, folder = "café\nthé\n", home.project
    saved = [
        text.encode(),
        *(text.replace("\n", "\r\n").encode(as_) for as_ in ("utf-8-sig", "utf-16")),
    ]
    for content in saved:
        write(folder, {"a.txt": content})
        assert read(folder, "a.txt").page.text == text
    write(folder, {"a.txt": text.encode("cp1252"), "long.txt": "\ufeff" + "café\r\n" * 200_000})
    assert read(folder, "a.txt").page.text == "caf\ufffd\nth\ufffd\n"
    assert set(read(folder, "long.txt").page.text.split("\n")) == {"café", ""}
    assert read(folder, "a.txt", unless=read(folder, "a.txt").stamp) is None
    write(folder, {"a.PNG": b"\x89PNG\0", "a.svg": "<svg/>", "a.bin": b"\0", "empty": "", "in/a": ""})
    views = [read(folder, name) for name in ("a.PNG", "a.svg", "a.bin", "empty", "in")]
    assert [(view.kind, bool(view.page)) for view in views] == [
        *(("image", False), ("image", True), ("binary", False), ("text", True), ("folder", False))
    ]


@given(st.lists(st.text("aé€😀", max_size=40) | st.text("a", max_size=2), max_size=40), st.data())
def test_pages_make_up_the_text_in_either_direction_and_number_its_lines(lines, data):
    text = "\n".join(lines)
    content = text.encode()
    with mock.patch.multiple(pages, FILE_PAGE_BYTES=48, FILE_PAGE_LINES=5, _BLOCK_BYTES=64, _LINES_BEFORE=2):
        book = pages.Pages(io.BytesIO(content), len(content), str(uuid.uuid4()))
        forwards, backwards = [book.starting_at(0)], [book.ending_at(len(content))]
        while forwards[-1].end < len(content):
            forwards.append(book.starting_at(forwards[-1].end))
        while backwards[0].start > 0:
            backwards.insert(0, book.ending_at(backwards[0].start))
        line = data.draw(st.integers(1, len(lines) + 2))
        found, anywhere = book.around(line), book.starting_at(data.draw(st.integers(0, len(content) + 9)))
    assert "".join(page.text for page in forwards) == "".join(page.text for page in backwards) == text
    for page in (*forwards, *backwards, found, anywhere):
        assert page.text == content[page.start : page.end].decode()
        assert page.first_line == 1 + content[: page.start].count(b"\n")
        assert (page.end - page.start <= 48, len(page.text.splitlines()) <= 5) == (True, True)
    is_held = found.first_line <= line < found.first_line + len(found.text.splitlines())
    assert is_held or (line > len(text.splitlines()) and found.end == len(content))
