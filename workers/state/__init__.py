"""The pure reducer that folds all that happens to a run into its state."""
