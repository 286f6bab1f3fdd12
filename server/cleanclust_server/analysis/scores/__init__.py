"""A score for each sample and set of genes."""
