"""What a project's files change or run. Anything not known to be harmless needs consent."""
