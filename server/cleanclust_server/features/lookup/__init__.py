"""Questions about genes, sets and orthologs."""
