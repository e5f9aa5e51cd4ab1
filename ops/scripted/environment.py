"""An environment in which the CLI sees nothing of the user's, and talks to nothing off loopback."""

import json
import os
import site
from pathlib import Path

_KEY = "not-a-key-only-the-scripted-model-reads-it"


def clean_environment(home: Path, model_port: int) -> dict[str, str]:
    config = home / ".claude"
    config.mkdir(parents=True, exist_ok=True)
    first_run = config / ".claude.json"
    if not first_run.exists():
        first_run.write_text(
            json.dumps({"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [_KEY[-20:]]}})
        )
    return {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(home),
        "TMPDIR": str(home),
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        # With HOME changed, Python would no longer find an Établi installed by `pip install --user`.
        "PYTHONUSERBASE": site.getuserbase(),
        "CLAUDE_CONFIG_DIR": str(config),
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model_port}",
        "ANTHROPIC_API_KEY": _KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def as_subscriber(environment: dict[str, str]) -> dict[str, str]:
    """Swaps the API key for a subscription's token. Only then does the CLI read usage limits."""
    without_key = {name: value for name, value in environment.items() if name != "ANTHROPIC_API_KEY"}
    return without_key | {"CLAUDE_CODE_OAUTH_TOKEN": _KEY}
