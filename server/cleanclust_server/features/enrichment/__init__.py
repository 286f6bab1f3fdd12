"""Over-representation in lists of genes."""
