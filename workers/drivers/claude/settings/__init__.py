"""Claude Code's settings, and what in a project needs the user's consent."""
