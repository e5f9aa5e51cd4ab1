"""The table of runs, awake or asleep, and the actor of each one that has a worker."""
