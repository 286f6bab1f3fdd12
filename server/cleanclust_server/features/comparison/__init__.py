"""Comparing CLEAN results."""
