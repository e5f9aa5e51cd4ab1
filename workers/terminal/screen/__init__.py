"""The terminal itself: its process, its output, and what its screen shows."""
