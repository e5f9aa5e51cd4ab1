"""The `etabli` command, and what it takes to build, run and try the product."""
