"""What makes a new worktree ready to work in, and the commands that a repository declares for itself."""
