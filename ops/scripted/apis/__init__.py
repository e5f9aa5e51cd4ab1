"""The model APIs that the agents call. Each reads a request as Anthropic's messages, and writes a step."""
