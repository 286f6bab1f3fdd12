"""Cells, rows and tables, from files as people save them."""
