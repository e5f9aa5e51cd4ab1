# Here, since the package's metadata is slow to import.
VERSION = "0.1.0"
