"""Changes keys of config.toml, and leaves the rest of the file as its owner wrote it."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from etabli.protocol.private.disk import write_private
from etabli.protocol.text import decode_text
from etabli.supervisor.setup.errors import SetupError


def write_config(file: Path, changes: Mapping[str, float]) -> None:
    """The file must be absent, or valid."""
    # Imported late, since most services never write their settings.
    import tomlkit

    # The file is often a link into a repository of dotfiles, and the link must stay.
    real = Path(os.path.realpath(file))
    try:
        exists = real.exists()
        text = decode_text(real.read_bytes()) if exists else ""
        config = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
        for key, value in changes.items():
            dashed = key.replace("_", "-")
            is_whole = isinstance(value, float) and value.is_integer()
            config[dashed if dashed in config else key] = int(value) if is_whole else value
        content = tomlkit.dumps(config).replace("\n", "\r\n" if "\r\n" in text else "\n")
        if exists:
            # Fail if its owner has made the file read-only. Replacing it would succeed regardless.
            real.open("r+b").close()
        real.parent.mkdir(parents=True, exist_ok=True)
        mode = real.stat().st_mode if exists else None
        write_private(real, content.encode())
        if mode is not None:
            with contextlib.suppress(OSError):
                real.chmod(mode)
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}.") from error
