"""The host of one of the person's shells: a process that holds its terminal, and outlives the supervisor."""
