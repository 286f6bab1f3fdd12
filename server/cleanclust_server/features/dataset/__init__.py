"""Expression datasets."""
