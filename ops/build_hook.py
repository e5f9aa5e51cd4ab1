"""Builds the page into a wheel, so that installing one needs no Node, and makes a checkout importable."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FOLDERS = ("ops", "protocol", "supervisor", "workers")


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A checkout serves web/dist from where it is, and `make` keeps that fresh.
        if version == "editable":
            _link_package(Path(self.root))
        else:
            _build_page(Path(self.root, "web"))


def _link_package(root: Path) -> None:
    """Made here and not committed, since some archives and checkouts turn links into plain files."""
    package = root / ".ns" / "etabli"
    package.mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").touch()
    for folder in _FOLDERS:
        (package / folder).unlink(missing_ok=True)
        (package / folder).symlink_to(Path("..", "..", folder))


def _build_page(web: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("Building Établi from source needs Node.js 20.19 or later, with npm on the PATH.")
    subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=web, check=True)
    subprocess.run([npm, "run", "build"], cwd=web, check=True)
