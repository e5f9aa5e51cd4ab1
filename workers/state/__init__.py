"""The events of a run, and the pure reducer that folds them into its state."""
