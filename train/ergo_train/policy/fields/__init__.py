"""Questions written for small invented graphs of many fields. README.md has the format."""
