"""What a run has changed in its folder."""
