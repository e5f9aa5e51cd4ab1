"""A run's branch: where it stands, and the commits, merges, pushes and finishing that move it."""
