"""The policy that decomposes complex questions."""
