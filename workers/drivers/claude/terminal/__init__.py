"""A run that is the CLI's own interface, in a pseudo-terminal."""
