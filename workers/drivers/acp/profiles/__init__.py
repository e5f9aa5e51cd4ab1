"""What is particular to each known agent: how it is made to ask, its project files, its tools."""
