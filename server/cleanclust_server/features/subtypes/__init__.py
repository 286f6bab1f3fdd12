"""Groups of samples, their genes and their validation."""
