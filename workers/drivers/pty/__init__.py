"""A program on a pseudo-terminal: its process, its output and its screen. It knows no agent and no shell."""
