"""From the CLI's rows, live or stored, to the items of a thread."""
