"""Public sets of questions with SQL that need sifting before they can be taught."""
