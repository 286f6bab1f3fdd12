"""Status, tokens, backups and upkeep."""
