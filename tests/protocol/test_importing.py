import subprocess
import sys

import pytest

START = """
import sys
from etabli.protocol.private.importing import quick_imports
"""


def printed_by(code):
    return subprocess.check_output([sys.executable, "-P", "-c", START + code], text=True).split()


def test_a_deferred_module_is_imported_at_its_first_use():
    assert printed_by("""
with quick_imports("difflib", "importlib.metadata"):
    import difflib, importlib.metadata
    from importlib.metadata import version
print("difflib" in sys.modules, "email" in sys.modules)
print(*difflib.get_close_matches("prot", ["port"]), difflib.Differ is sys.modules["difflib"].Differ)
print(version("msgspec") == importlib.metadata.distribution("msgspec").version)
""") == ["False", "False", "port", "True", "True"]


@pytest.mark.real
@pytest.mark.parametrize(
    "start",
    [
        "from etabli.ops.main import DEFERRED\n"
        "with quick_imports(*DEFERRED): import etabli.ops.commands.serve",
        "from etabli.workers.fork_parent import DEFERRED, _load_worker\n_load_worker()",
    ],
    ids=["supervisor", "fork parent"],
)
def test_nothing_that_is_deferred_is_used_by_an_import(start):
    """An annotation such as `psutil.Process` would be, without `from __future__ import annotations`."""
    assert printed_by(f"{start}\nprint(*sys.modules.keys() & {{*DEFERRED, 'rapidfuzz'}})") == []
