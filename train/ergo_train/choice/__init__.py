"""Logiformer, for multiple-choice questions."""
