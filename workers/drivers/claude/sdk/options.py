"""The options under which a session behaves as it does in the terminal."""

import json
from collections.abc import Mapping
from typing import cast

from claude_agent_sdk import CanUseTool, ClaudeAgentOptions, HookCallback, HookMatcher
from claude_agent_sdk.types import HookEvent

from etabli.protocol.limits import CLI_MESSAGE_BYTES
from etabli.protocol.private.run_folder import Launch, RunFolder
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.live.environment import added_variables
from etabli.workers.drivers.claude.sandbox.confinement import Confinement
from etabli.workers.drivers.claude.sandbox.settings import POLICY, sandbox_settings
from etabli.workers.drivers.claude.settings.reach import permissions_of


def agent_options(
    run: Run,
    launch: Launch,
    folder: RunFolder,
    can_use_tool: CanUseTool,
    hooks: Mapping[str, HookCallback],
    confinement: Confinement | None,
) -> ClaudeAgentOptions:
    permissions = permissions_of(run, folder)
    settings, variables = {"permissions": permissions}, launch.variables
    # The CLI then echoes each prompt. That is the only sign that it has ignored one whose id it knew.
    flags: dict[str, str | None] = {"replay-user-messages": None}
    if confinement:
        settings = sandbox_settings(confinement.bounds, confinement.port, permissions)
        variables = variables | confinement.variables
        flags["managed-settings"] = json.dumps(POLICY)
    return ClaudeAgentOptions(
        cwd=run.cwd,
        cli_path=launch.cli_path,
        model=run.next_model,
        effort=run.effort,
        settings=json.dumps(settings),
        resume=launch.resume,
        fork_session=launch.fork,
        resume_session_at=launch.resume_at,
        enable_file_checkpointing=True,
        session_id=launch.new_session,
        # Without this, a settings file could choose a mode that lets tools run without asking.
        permission_mode=run.mode,
        can_use_tool=can_use_tool,
        # The SDK's type names only some of the CLI's events.
        hooks={cast("HookEvent", event): [HookMatcher(hooks=[hook])] for event, hook in hooks.items()},
        ask_when_auto_mode_cannot_check=True,
        # `setting_sources` and `skills` stay unset: only then does the CLI load all that it would by itself.
        system_prompt={"type": "preset", "preset": "claude_code"},
        include_partial_messages=True,
        max_buffer_size=CLI_MESSAGE_BYTES,
        extra_args=flags,
        env=added_variables(
            run,
            variables,
            CLAUDE_CODE_ENABLE_TODO_TOOLS="1",
            CLAUDE_CODE_QUESTION_PREVIEW_FORMAT="markdown",
        ),
    )
