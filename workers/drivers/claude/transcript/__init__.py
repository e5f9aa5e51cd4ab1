"""Turns the CLI's rows, live or stored, into the items of a thread.

A *row* is one line of JSON in a transcript. Each names the row before it, its parent, and so they form a
*chain*. A rewind forks the chain: the *branch* is the part that leads to the conversation's present end.
"""
