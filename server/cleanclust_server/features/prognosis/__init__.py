"""Genes and sets against outcome, within cohorts and pooled over them."""
