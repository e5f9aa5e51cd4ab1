"""One module for each family of subcommands, imported only when one of them runs."""
