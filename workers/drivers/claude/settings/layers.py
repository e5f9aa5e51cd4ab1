"""Claude Code's settings files, and what they decide of a new run."""

import os
import sys
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from etabli.protocol.modes import MODES
from etabli.protocol.replies.listings import Presets, SettingsSource
from etabli.workers.drivers.claude.files import config_folder, member, read_object
from etabli.workers.git.repository import main_checkout

MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")


def settings_files(folder: Path) -> dict[Path, SettingsSource]:
    """The files that apply in a folder, from the highest precedence to the lowest."""
    return {
        MANAGED / "managed-settings.json": "managed",
        folder / ".claude" / "settings.local.json": "local",
        (main_checkout(folder) or folder) / ".claude" / "settings.local.json": "local",
        folder / ".claude" / "settings.json": "project",
        # In the home folder this repeats the path above, which then counts as the user's.
        config_folder().resolve() / "settings.json": "user",
    }


def hooks_are_disabled(folder: Path) -> bool:
    layers = [read_object(file) for file in settings_files(folder)]
    values = (value for layer in layers if (value := member(layer, "disableAllHooks")) is not None)
    return next(values, False) is True or member(layers[0], "allowManagedHooksOnly") is True


def presets(folder: Path) -> Presets:
    layers = [(source, read_object(file)) for file, source in settings_files(folder).items()]

    def strongest(*keys: str) -> tuple[Any, SettingsSource] | None:
        found = ((member(settings, *keys), source) for source, settings in layers)
        return next((each for each in found if each[0] and isinstance(each[0], str)), None)

    found = Presets()
    if mode := strongest("permissions", "defaultMode"):
        # The modes that we do not offer let tools run unseen, so the run opens in Ask instead.
        named = "default" if mode[0] == "manual" else mode[0]
        found = Presets(named, mode[1]) if named in MODES else Presets("default", mode[1], named)
    inherited = os.environ.get("ANTHROPIC_MODEL")
    model = (
        strongest("env", "ANTHROPIC_MODEL")
        or (inherited and (inherited, "environment"))
        or strongest("model")
    )
    return replace(found, model=model[0], model_source=model[1]) if model else found
