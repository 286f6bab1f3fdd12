"""Enrichment of gene sets at the ends of a ranking."""
