"""A model that plays scripts, so that the real CLI can be driven with no account."""
