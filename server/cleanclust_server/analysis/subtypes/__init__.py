"""multiClust's choice of genes and groups of samples, and their validation."""
