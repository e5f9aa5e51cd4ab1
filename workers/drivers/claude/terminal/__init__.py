"""The driver that runs Claude Code's own interface, in a pseudo-terminal."""
