"""All that knows Claude Code. Its files belong to the user, and are changed only when the user asks."""
