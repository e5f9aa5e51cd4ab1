"""All that knows Claude Code, whose program is called *the CLI* here.

Its files belong to the user, and are changed only when the user asks.
"""
