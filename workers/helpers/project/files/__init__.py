"""The tree and the viewer of the Files pane."""
