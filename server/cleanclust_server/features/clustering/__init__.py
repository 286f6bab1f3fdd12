"""Clusterings of genes."""
