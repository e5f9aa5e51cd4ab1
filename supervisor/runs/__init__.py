"""One actor for each run, and the table of them."""
