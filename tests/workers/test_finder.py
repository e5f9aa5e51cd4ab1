"""The search behind `@`."""

import os

import pytest

from etabli.workers.helpers.project.finder import Finder
from tests.support.files import put
from tests.support.git import git
from tests.support.waiting import until

FILES = (
    "README.md",
    "src/main.py",
    "src/domain.py",
    "src/api/user_controller.py",
    "src/api/users.ts",
    "docs/Résumé final.md",
    ".env.example",
)
LEFT_OUT = (
    ".env",
    "src/.env.local",
    "deploy/id_rsa",
    "deploy/tls.key",
    "deploy/tls.key.bak",
    "token.json",
    "credentials.json",
    "build/out.py",
    "a.log",
)


@pytest.fixture(params=["repository", "plain folder"])
def find(request, home):
    project = home.project
    for name in (*FILES, *LEFT_OUT, "../outside/private.txt"):
        put(project / name, "")
    (project / ".gitignore").write_bytes(b"\xef\xbb\xbfbuild/\r\n*.log\r\n")
    for link, target in (("away", "../outside"), ("away.txt", "../outside/private.txt"), ("sly", ".env")):
        (project / link).symlink_to(target)
    if request.param == "repository":
        git(home, "init", "-q")
    finder = Finder(project)
    return lambda query: until(lambda: (found := finder.find(query)) and not found.stale and found).paths


def test_a_folder_lists_its_folders_then_its_files(find):
    assert find("") == ["docs/", "src/", ".env.example", ".gitignore", "README.md"]
    assert find("src/") == ["src/api/", "src/domain.py", "src/main.py"]


def test_the_best_match_comes_first(find):
    assert find("main") == ["src/main.py", "src/domain.py"]
    assert find("api/users")[0] == "src/api/users.ts"
    assert find("ts") == find(".ts") == find("*.ts") == ["src/api/users.ts"]
    assert find("resume") == ["docs/Résumé final.md"]


def test_letters_in_order_match_only_beyond_three(find):
    assert find("usrctl") == ["src/api/user_controller.py"]
    assert find("ucl") == []


def test_nothing_ignored_secret_or_outside_is_offered(find):
    for query in (*LEFT_OUT, "away", "away/", "private", "sly", "..", "../", "../outside/", "/etc/"):
        assert set(find(query)) <= set(FILES), query


def test_a_new_file_shows_soon_and_a_deleted_one_goes_at_once(find, instance):
    assert find("main.py")[0] == "src/main.py"
    (instance.project / "src/main.py").rename(instance.project / "src/entry.py")
    assert "src/main.py" not in find("main.py")
    until(lambda: find("entry.py") == ["src/entry.py"])


def test_a_named_pipe_called_gitignore_does_not_hold_up_the_listing(tmp_path):
    os.mkfifo(tmp_path / ".gitignore")
    (tmp_path / "main.py").touch()
    finder = Finder(tmp_path)
    assert until(lambda: finder.find("main").paths) == ["main.py"]
