"""The powers in a project's agents, skills, commands and instructions. Plain prose is not a power."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from etabli.workers.drivers.claude.settings.definitions import Definition
from etabli.workers.drivers.claude.settings.front_matter import FrontMatter
from etabli.workers.drivers.finding import Finding
from etabli.workers.drivers.links import differs_by_process

# These keys describe, choose a model, or restrict. The tools in an agent's `tools` still ask first.
# `Context`, `user` and the like begin the lines of a description that runs on with examples.
_HARMLESS_KEYS = frozenset(
    """
    name description when_to_use when-to-use argument-hint arguments color
    version author license compatibility metadata tags category title keywords
    Context Example Examples user assistant commentary
    model effort maxTurns context agent skills background paths
    tools disallowedTools disallowed-tools disable-model-invocation user-invocable
    """.split()  # noqa: SIM905
)
_EMPTY = ("", "[]", "{}")
_ASKING_MODES = ("default", "manual", "plan")

# A tag, or words with no colon: neither can name a key that the CLI knows.
_PROSE = re.compile(r"\s*(?:</?\w+>.*|\w[^:]*)?")
_ANCHOR = re.compile(r"(?<![^\s\[{,:])&\S")
_SHELL_BLOCK = re.compile(r"```!(.*?)(?:```|\Z)", re.DOTALL)
_SHELL_LINE = re.compile(r"(?<![^\s\ufeff])!`(?=([^`]+)`)")
_MENTION = re.compile(r'(?<![^\s\ufeff。、？！])@(?="([^"]+)"|([^ \t\n]+))')  # noqa: RUF001
_ARGUMENT = re.compile(r"\$(?:ARGUMENTS(?:\[\d+\])?|\w+)")


def in_definition(definition: Definition, folder: Path, root: Path) -> Iterator[Finding]:
    kind, name, file = definition
    document = FrontMatter(file)
    if document.is_cut:
        yield Finding("unreadable")
    # What an alias such as `*name` stands for can only be judged beside its anchor, `&name`.
    has_alias = any("*" in value for key, value in document.fields if not _is_harmless(key, value))
    for key, value in document.fields:
        if not _is_harmless(key, value) or (has_alias and _ANCHOR.search(value)):
            gap = "\n" if value.startswith((" ", "\t", "- ")) else " "
            yield Finding(kind, name, f"{key}:{gap}{value}" if key else value)
    yield from disguised_link(file, root)
    if kind != "agent":
        # As it expands the text, the CLI runs its shell commands and attaches its `@` files without asking.
        yield from (Finding("shell", name, each) for each in _commands(document.text))
        text = document.text.replace("${CLAUDE_SKILL_DIR}", str(file.parent))
        mentioned = _mentions(text.replace("${CLAUDE_PROJECT_DIR}", str(folder)), folder)
        yield from (finding for path in sorted(set(mentioned)) for finding in leading_outside(path, root))


def leading_outside(path: Path, root: Path) -> Iterator[Finding]:
    target = Path(os.path.realpath(path))
    if differs_by_process(path):
        yield Finding("outside", value=str(path))
    elif os.path.lexists(target) and not target.is_relative_to(root):
        yield Finding("outside", value=str(target))


def disguised_link(file: Path, root: Path) -> Iterator[Finding]:
    """Reports a link out of the project, unless it leads to Markdown, which people often share that way."""
    if not os.path.realpath(file).endswith(".md"):
        yield from leading_outside(file, root)


def _is_harmless(key: str, value: str) -> bool:
    if not key:
        return all(_PROSE.fullmatch(line) for line in value.splitlines())
    if key == "permissionMode" and value.strip("\"'") in _ASKING_MODES:
        return True
    return key in _HARMLESS_KEYS or (key in ("allowed-tools", "hooks", "mcpServers") and value in _EMPTY)


def _commands(text: str) -> list[str]:
    def written_in(text: str) -> list[str]:
        return [command.strip() for form in (_SHELL_BLOCK, _SHELL_LINE) for command in form.findall(text)]

    written = written_in(text)
    # An argument left empty can bring a `!` and its backtick together.
    known = {_ARGUMENT.sub("", command).strip() for command in written}
    return written + [command for command in written_in(_ARGUMENT.sub("", text)) if command not in known]


def _mentions(text: str, folder: Path) -> Iterator[Path]:
    """Yields every path that an `@` mention could mean: the CLI drops a `#` part and final punctuation."""
    for variant in {text, _ARGUMENT.sub("", text)}:
        for quoted, bare in _MENTION.findall(variant):
            whole = quoted or re.split(r"[\s\ufeff]", bare)[0]
            trimmed = re.match(r"(?:.*\w)?", whole, re.ASCII | re.DOTALL)
            for name in {whole, bare, trimmed[0] if trimmed else ""}:
                for path in {name.strip(), name.partition("#")[0].strip()} - {""}:
                    if "\0" not in path:
                        home = path == "~" or path.startswith("~/")
                        yield Path(os.path.normpath(f"{Path.home()}{path[1:]}" if home else folder / path))
