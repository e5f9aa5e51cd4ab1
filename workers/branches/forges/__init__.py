"""Pull requests, through the person's own `gh` or `glab`."""
