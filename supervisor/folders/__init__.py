"""How a person chooses a folder: by pasting its path, or in a dialog."""
