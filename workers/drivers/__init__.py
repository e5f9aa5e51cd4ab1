"""One driver for each way to run an agent."""
