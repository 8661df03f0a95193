"""From SQL to plans: reading.py parses, and planning.py lays out the steps."""
