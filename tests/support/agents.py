"""The real Codex, OpenCode and Gemini CLI, which `make agents` installs, set up on the scripted model."""

import json
import os
from pathlib import Path

PROGRAMS = Path(__file__).parents[1] / "agents" / "node_modules" / ".bin"
COMMANDS = {"codex": ["codex-acp"], "opencode": ["opencode", "acp"], "gemini": ["gemini", "--acp"]}

_OPENCODE_OFF = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")


def install_agents(instance):
    """Puts them on the PATH of a service that has not started yet."""
    assert PROGRAMS.exists(), "Run `make agents`"
    model = f"http://127.0.0.1:{instance.model.port}"
    instance.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in _OPENCODE_OFF} | {
        "PATH": f"{PROGRAMS}{os.pathsep}{instance.env['PATH']}",
        "GEMINI_API_KEY": instance.env["ANTHROPIC_API_KEY"],
        "GOOGLE_GEMINI_BASE_URL": model,
        # OpenCode installs packages as it starts. This proxy refuses all, so nothing leaves.
        "HTTPS_PROXY": model,
        "NO_PROXY": "127.0.0.1,localhost",
        "npm_config_offline": "true",
    }
    configure_codex(instance)
    configure_opencode(instance)
    _mark_opencode_set_up(instance)
    configure_gemini(instance)
    return instance


def configure_codex(instance, more="", model="gpt-5.5"):
    """Writes the user's own configuration, as do the next two. `more` is TOML."""
    (instance.folder(".codex") / "config.toml").write_text(
        f'model = "{model}"\nmodel_provider = "scripted"\n'
        "analytics.enabled = false\nfeatures.plugins = false\ntools.update_plan.enabled = true\n"
        f"{more}\n"
        f'[model_providers.scripted]\nname = "scripted"\nwire_api = "responses"\n'
        f'base_url = "http://127.0.0.1:{instance.model.port}/v1"\n'
    )


def configure_opencode(instance, **more):
    settings = {
        "model": "anthropic/claude-sonnet-4-5",
        "enabled_providers": ["anthropic"],
        "provider": {"anthropic": {"options": {"baseURL": f"http://127.0.0.1:{instance.model.port}/v1"}}},
    }
    (instance.folder(".config/opencode") / "opencode.json").write_text(json.dumps(settings | more))


def _mark_opencode_set_up(instance):
    """As after a first start online. Until then each start tries npm, under a lock that outlasts a kill."""
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (instance.folder(".config/opencode/node_modules").parent / "package-lock.json").write_text(
        json.dumps(lock)
    )


def configure_gemini(instance, **more):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "model": {"name": "gemini-2.5-pro"},
    }
    for section, values in more.items():
        settings[section] = settings[section] | values if section in settings else values
    (instance.folder(".gemini") / "settings.json").write_text(json.dumps(settings))
