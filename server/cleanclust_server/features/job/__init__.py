"""Following jobs, and taking uploads."""
