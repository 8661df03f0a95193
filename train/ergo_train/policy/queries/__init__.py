"""Teaching the actions that fill in a query over tables."""
