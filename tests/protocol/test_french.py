"""The page translates the service's English by phrase. One that is added or reworded must reach its book."""

import ast
import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Their arguments reach the page as they are.
TELLERS = {"Refusal", "SetupError", "ConfigError", "GitError", "ManagerError", "Ending", "Done", "_fail"}
# The command prints these itself.
COMMAND_ONLY = ("ops/client/message.py", "ops/commands/attach.py")


def phrases_in(node):
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield str(node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from phrases_in(child)


def told_in(file):
    source = file.read_text()
    tree = ast.parse(source)
    if (
        "import Finding\n" in source
        and "replies.diagnostics" in source
        and file.parent.name in ("doctor", "claude")
    ):
        return phrases_in(tree)
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    telling = (call for call in calls if ast.unparse(call.func).rpartition(".")[2] in TELLERS)
    return (phrase for call in telling for phrase in phrases_in(call))


def test_every_reason_and_finding_of_the_service_is_in_the_french_phrasebook():
    french = ROOT / "web/src/wording/fr"
    book = {
        english: translation
        for file in french.glob("phrases/*.json")
        for english, translation in json.loads(file.read_text()).items()
    }
    assert [english for english in book if english.count("{}") != book[english].count("{}")] == []
    # The names of the checks are in a glossary.
    known = "\n".join([*book, *re.findall(r'^ +"(.+)":', (french / "history.ts").read_text(), re.MULTILINE)])
    files = (
        file
        for folder in ("ops", "protocol", "supervisor", "workers")
        for file in (ROOT / folder).rglob("*.py")
    )
    told = {
        phrase.strip(" .;:{}")
        for file in files
        if not str(file).endswith(COMMAND_ONLY)
        for phrase in told_in(file)
    }
    prose = {phrase for phrase in told if re.search(r"[A-Za-z][,:]? [A-Za-z]", phrase)}
    assert len(prose) > 100
    assert sorted(phrase for phrase in prose if phrase not in known) == []
