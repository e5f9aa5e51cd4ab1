"""The checks of `etabli doctor` and of the page's Diagnostics. No check changes anything."""
