"""The hypergeometric test of gene sets."""
