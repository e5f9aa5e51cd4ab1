"""Previews: which ports may be shown, at which address, and to which browser."""
