"""The driver that runs Claude Code through claude-agent-sdk."""
