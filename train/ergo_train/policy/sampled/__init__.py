"""Plans drawn at random over any tables, each with a question that says it."""
