"""The expected values are those that systemd 252 reads."""

import json
import os
import plistlib
import subprocess
import sys
from unittest import mock

from etabli.ops.services.environment_file import parse
from etabli.ops.services.launchd import Launchd
from etabli.supervisor.setup.home import Home

FILE = r"""# A comment
; another
HEADER=X-Team: a b
SIGNS=$HOME&`touch ran`;$(touch ran) # kept
  PADDED  =  a  b
SINGLE=' $a\n '
DOUBLE="a \"b\" \$c \n"
JOINED=a\
b
LINES="a
b"
INNER=it's
EMPTY=
export IGNORED=1
nonsense
TWICE=1
TWICE=2
"""
MEANING = {
    "HEADER": "X-Team: a b",
    "SIGNS": "$HOME&`touch ran`;$(touch ran) # kept",
    "PADDED": "a  b",
    "SINGLE": " $a\\n ",
    "DOUBLE": 'a "b" $c \\n',
    "JOINED": "ab",
    "LINES": "a\nb",
    "INNER": "it's",
    "EMPTY": "",
    "TWICE": "2",
}


def test_it_is_read_as_systemd_reads_it():
    assert parse(FILE) == (MEANING, [14, 15])
    assert parse("A=1 \t\r\nB='2'\r\n \r\n") == ({"A": "1", "B": "2"}, [])


def test_under_launchd_it_means_the_same_and_nothing_in_it_is_run(instance):
    with mock.patch.dict(os.environ, instance.env, clear=True):
        launchd = Launchd(Home.find())
        launchd.write()
    launchd.environment_file.write_text(FILE)
    arguments = plistlib.loads(launchd.file.read_bytes())["ProgramArguments"]
    wrapper = arguments[: arguments.index(str(launchd.environment_file)) + 1]
    shown = subprocess.check_output(
        [*wrapper, sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"],
        env=instance.env,
        cwd=instance.home,
    )
    assert json.loads(shown) == instance.env | MEANING
    assert not (instance.home / "ran").exists()
