"""Distances, linkage, k-means and trees."""
