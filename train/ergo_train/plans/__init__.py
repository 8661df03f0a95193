"""Plans: running them, and deriving them from SQL."""
