"""Which of its settings Claude Code ignores, from its own answer to `get_settings`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from etabli.protocol.replies.machine import Finding
from etabli.workers.drivers.claude.files import member, read_object

SUBJECT = "Claude settings"


def ignored_settings(answer: Any, files: Mapping[str, Path]) -> Iterator[Finding]:
    """Some invalid values cost their whole file, and it says so. Others it leaves out without a word.

    `files` go by the CLI's names for its sources.
    """
    for error in member(answer, "errors") or ():
        file, key = member(error, "file") or "its settings", member(error, "path")
        cause = str(member(error, "message")).removesuffix(".")
        if key:
            fact = f"Claude Code ignores all of {file} because of `{key}`: {cause}."
            yield Finding(SUBJECT, fact, f"Correct or remove `{key}`.")
        else:
            yield Finding(SUBJECT, f"Claude Code ignores {file}: {cause}.", "Mend it, or move it away.")
    for source in member(answer, "sources") or ():
        if file := files.get(member(source, "source")):
            for key in _dropped(read_object(file), member(source, "settings")):
                fact = f"Claude Code does not understand `{key}` in {file}, and goes on without it."
                yield Finding(SUBJECT, fact, f"Correct or remove `{key}`.")


def _dropped(written: Any, kept: Any, path: str = "", *, in_list: bool = False) -> Iterator[str]:
    if isinstance(written, dict) and isinstance(kept, dict):
        # An old name of a key is read under its new one.
        renamed = [value for key, value in kept.items() if key not in written]
        for key, value in written.items():
            inner = f"{path}.{key}" if path else key
            if key in kept:
                yield from _dropped(value, kept[key], inner, in_list=in_list)
            # People leave notes beside a hook's command, or under a key such as "//".
            elif value is not None and value not in renamed and key[:1].isalpha() and not in_list:
                yield inner
    elif isinstance(written, list) and isinstance(kept, list):
        for index, value in enumerate(written):
            if len(written) == len(kept):
                yield from _dropped(value, kept[index], f"{path}.{index}", in_list=True)
            elif value not in kept:
                yield f"{path}.{index}"
