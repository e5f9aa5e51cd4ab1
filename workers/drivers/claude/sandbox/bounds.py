"""Where a sandboxed run may write, what it must not change there, and what it must not see."""

import contextlib
import os
import re
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import etabli
from etabli.protocol.private.config import CONFIG_VARIABLE
from etabli.protocol.private.run_folder import OWNER_VARIABLE, Launch, RunFolder, runs_folder
from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.files import (
    config_folder,
    find_cli,
    global_state_file,
    member,
    read_object,
)
from etabli.workers.drivers.claude.settings.layers import settings_files
from etabli.workers.git.checkout import common_folder
from etabli.workers.git.command import GitError
from etabli.workers.git.repository import checkout_root, main_checkout, up_to_root
from etabli.workers.git.startable import startable_by_git
from etabli.workers.setup.project_file import PROJECT_FILE, declared_commands

# Programs and libraries are looked for in these places, and these files are run, outside the sandbox.
_PATH_VARIABLES = (
    *("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "SHELL", "BASH_ENV", "ZDOTDIR"),
    *("CLAUDE_ENV_FILE", "CLAUDE_CODE_SHELL", "GIT_CONFIG_GLOBAL", "GIT_EXEC_PATH"),
)
_START_UP_FILES = (".profile", ".bashrc", ".bash_profile", ".zshenv", ".zshrc", ".zprofile")
_COMMAND_KEYS = ("hooks", "mcpServers", "statusLine", "apiKeyHelper", "awsAuthRefresh", "otelHeadersHelper")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_WORD = re.compile(r"[^\s;&|<>()=`]+")
# Plain names only: an entry that the CLI rejects could cost the sandbox all its settings.
_HOST_RULE = re.compile(r"WebFetch\(domain:((?:\*\.[a-z0-9-]+\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*)\)")
_PROJECT_VARIABLE = re.compile(r"\$\{?(CLAUDE_PROJECT_DIR|PWD)\}?")


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def is_within(path: Path, places: Iterable[Path]) -> bool:
    if sys.platform == "darwin":  # Its disks usually ignore case.
        return any(Path(str(path).casefold()).is_relative_to(str(each).casefold()) for each in places)
    return any(path.is_relative_to(each) for each in places)


@dataclass(frozen=True)
class Bounds:
    # The run's folder, then its extra ones.
    folders: tuple[Path, ...]
    state: Path
    # The state and config folders, and the files that they link to.
    hidden: tuple[Path, ...]
    # The one part of the state that the run can read.
    attachments: Path
    # The folder that holds the TMPDIR of the run's commands.
    temporary: Path
    # The files that could later be run outside the sandbox, and so must not be changed.
    protected: tuple[Path, ...]
    # The protected files that lie where a command could otherwise write.
    in_reach: tuple[Path, ...]
    # The hosts that a rule lets WebFetch reach. They are denied to commands, which the CLI would otherwise
    # let reach them with no card.
    closed_hosts: tuple[str, ...]

    def hides(self, path: Path) -> bool:
        return is_within(path, self.hidden) and not is_within(path, [self.attachments])


def bounds_of(run: Run, launch: Launch) -> Bounds:
    """Works out a run's bounds. Refuses a folder in which the agent could escape any sandbox."""
    folders = tuple(map(real, (run.cwd, *run.extra_folders)))
    state, config = real(os.environ[OWNER_VARIABLE]), real(Path(os.environ[CONFIG_VARIABLE]).parent)
    linked = map(real, (state / "secret", config / "config.toml", config / "environment"))
    hidden = (
        *dict.fromkeys([state, config]),
        *(each for each in linked if each.parent not in (state, config)),
    )
    for each in folders:
        if is_within(real(Path.home()), [each]):
            raise Refusal("no_sandbox", f"{each} holds your home, with its start-up files; choose a project")
        if is_within(each, (state, config)) or is_within(state, [each]) or is_within(config, [each]):
            raise Refusal("no_sandbox", f"{each} overlaps Établi's own folders; choose another")
    wanted = [*_installed(launch), *_named_by_variables(folders[0], launch)]
    wanted += (path for each in folders for path in _of_project(each))
    # A link is protected with the file that it leads to.
    paths = dict.fromkeys(each for path in wanted for each in (real(path.parent) / path.name, real(path)))
    for path in paths:
        if any(is_within(each, [path]) for each in folders):
            raise Refusal("no_sandbox", f"programs are run from {path}, outside the sandbox; work elsewhere")
    protected = tuple(path for path in paths if paths.keys().isdisjoint(path.parents))
    writable = (*folders, *_shared_git_folder(folders[0]))
    in_reach = tuple(each for each in protected if is_within(each, writable))
    for path in (*folders, *hidden, *in_reach):
        if re.search(r"[*?\[\]\\]", str(path)):
            raise Refusal("no_sandbox", f"the sandbox would take {path} for a pattern; rename it")
    attachments = RunFolder(runs_folder(state) / run.work).attachments
    temporary = real(tempfile.gettempdir()) / f"etabli-{run.work}"
    return Bounds(
        folders, state, hidden, attachments, temporary, protected, in_reach, _hosts_of_rules(folders[0])
    )


def host_of(rule: object) -> str | None:
    found = _HOST_RULE.fullmatch(str(rule))
    return found[1] if found else None


def _hosts_of_rules(cwd: Path) -> tuple[str, ...]:
    lists = (member(read_object(file), "permissions", "allow") for file in settings_files(cwd))
    rules = (rule for each in lists if isinstance(each, list) for rule in each)
    return tuple(dict.fromkeys(filter(None, map(host_of, rules))))


def _shared_git_folder(cwd: Path) -> Iterator[Path]:
    """The repository's `.git`, where the CLI lets commands write so that they can commit."""
    with contextlib.suppress(GitError):
        yield common_folder(cwd)


def _installed(launch: Launch) -> Iterator[Path]:
    """Établi, its Python and Claude Code, with the person's settings for them."""
    yield from (
        Path(each) for each in (sys.executable, *site.getsitepackages(), find_cli(launch.cli_path)) if each
    )
    if sys.prefix != sys.base_prefix:
        yield Path(sys.prefix)
    # In a checkout, the installation is a folder of links.
    yield from (each for root in etabli.__path__ for each in (Path(root), *Path(root).iterdir()))
    yield from (config_folder(), global_state_file(), *(Path.home() / name for name in _START_UP_FILES))
    yield from (each for each in config_folder().glob("*") if each.is_symlink())


def _named_by_variables(cwd: Path, launch: Launch) -> Iterator[Path]:
    in_settings = (member(read_object(file), "env") for file in settings_files(cwd))
    for variables in (os.environ, launch.variables, *in_settings):
        for name in _PATH_VARIABLES:
            if isinstance(variables, Mapping) and isinstance(value := variables.get(name), str) and value:
                # To a shell, an empty entry of PATH is the working folder.
                yield from (cwd / each for each in value.split(":") if each or name == "PATH")


def _of_project(folder: Path) -> Iterator[Path]:
    root = checkout_root(folder)
    servers = [place / ".mcp.json" for place in up_to_root(folder)]
    yield from (root / PROJECT_FILE, folder / ".mcp.json", *servers, *settings_files(folder))
    yield from (each for each in (folder / ".claude").glob("*") if each.is_symlink())
    paths, commands = startable_by_git(folder)
    yield from paths
    with contextlib.suppress(Refusal):
        commands += (each.value for each in declared_commands(folder) if each.kind != "script")
    known = read_object(global_state_file())
    sources = [known, *(member(known, "projects", str(each)) for each in (folder, main_checkout(folder)))]
    sources += map(read_object, (*servers, *settings_files(folder)))
    commands += (text for each in sources for key in _COMMAND_KEYS for text in _texts(member(each, key)))
    for command in commands:
        yield from _scripts_in(command, {folder, root})


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _scripts_in(command: str, places: Iterable[Path]) -> Iterator[Path]:
    """The scripts that a command names. What those go on to run cannot be known."""
    for word in (command, *_WORD.findall(re.sub("[\"']", "", command))):
        named = _PROJECT_VARIABLE.sub(".", word.removeprefix("!"))
        for place in places:
            with contextlib.suppress(OSError, ValueError, RuntimeError):
                file = place / Path(os.path.expandvars(named)).expanduser()
                if file.is_file() and (file.suffix in _SCRIPT_SUFFIXES or os.access(file, os.X_OK)):
                    yield file
