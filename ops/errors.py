class CommandError(Exception):
    """Ends a command with one sentence on stderr."""
