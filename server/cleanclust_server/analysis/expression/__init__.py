"""Transforming and preparing expression values."""
