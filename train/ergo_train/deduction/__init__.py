"""A generator of everyday deductions, whose labels are proved."""
