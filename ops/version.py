# A constant, since reading the package's metadata would slow every start.
VERSION = "0.1.0"
