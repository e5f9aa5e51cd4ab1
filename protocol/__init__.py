"""Every message and state type, the framing and the limits. No I/O."""
