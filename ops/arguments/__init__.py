"""The command line, by subject. docs/reference/command-line.md describes it."""
