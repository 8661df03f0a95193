"""Computation trees from SQL, for sets of questions over tables that come with queries."""
