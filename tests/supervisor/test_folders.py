import unicodedata

import pytest

from etabli.protocol.refusals import Refusal
from etabli.supervisor.folders.pasted import resolve_folder


@pytest.fixture
def home(tmp_path):
    (tmp_path / "code" / "mon établi").mkdir(parents=True)
    return tmp_path.resolve()


@pytest.mark.parametrize(
    "pasted",
    [
        "HOME/code/mon établi",
        "  HOME/code/mon établi/ \r\n",
        '"HOME/code/mon établi"',
        " '~/code/mon établi/' ",
        "“~/code/mon établi”",
        "~\\code\\mon établi\\",
        "HOME/code/mon\\ établi",
        "file://HOME/code/mon%20%C3%A9tabli/",
        "file://localhostHOME/code/mon%20établi",
        "\u202aHOME/code/mon établi\u202c",
        "code/../code/mon établi",
        unicodedata.normalize("NFD", "~/code/mon établi"),
    ],
)
def test_a_path_is_taken_as_people_paste_it(home, pasted):
    assert resolve_folder(pasted.replace("HOME", str(home)), home, home) == home / "code" / "mon établi"


@pytest.mark.parametrize("name", ["back\\slash", "final space ", "'quoted'", "100%20"])
def test_a_name_that_really_is_odd_is_taken_as_it_is(home, name):
    (home / name).mkdir()
    assert resolve_folder(f"{home}/{name}", home, home) == home / name


def test_a_link_is_followed(home):
    (home / "link").symlink_to("code")
    assert resolve_folder("~/link", home, home) == home / "code"


@pytest.mark.parametrize(
    ("pasted", "sentence"),
    [
        ("  ", "No folder was given"),
        ('"~/nowhere"', "The folder ~/nowhere does not exist"),
        ("~nobody-at-all/x", "does not exist"),
        ("a\0b", "does not exist"),
        ("x" * 4000, "does not exist"),
        ("~/notes.txt", "notes.txt is a file, not a folder"),
    ],
    ids=range(6),
)
def test_what_is_no_folder_is_refused_by_name(home, pasted, sentence):
    (home / "notes.txt").touch()
    with pytest.raises(Refusal, match=sentence):
        resolve_folder(pasted, home, home)
