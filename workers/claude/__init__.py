"""Claude Code's own files. They belong to the user, and are changed only when the user asks."""
