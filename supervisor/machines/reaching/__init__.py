"""Getting to Établi on another machine: the ssh command, why it failed, and installing there."""
