class SetupError(Exception):
    """A fault in how the service is set up. Its message is one sentence for the person who can mend it."""
