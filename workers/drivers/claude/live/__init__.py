"""What the two drivers of Claude Code share."""
