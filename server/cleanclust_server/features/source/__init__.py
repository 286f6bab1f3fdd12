"""KEGG and co-regulation groups."""
