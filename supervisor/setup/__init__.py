"""How one instance of the service is set up: its folders, its settings and its address."""
