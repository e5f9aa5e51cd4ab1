"""A run driven through claude-agent-sdk."""
