"""Genes, gene sets, orthologs, motifs and promoters."""
