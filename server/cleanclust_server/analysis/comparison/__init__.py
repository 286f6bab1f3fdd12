"""How far clusterings and their scores agree."""
