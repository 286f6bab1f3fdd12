"""DifferentialService: rows, modules and scores against clinical columns."""
