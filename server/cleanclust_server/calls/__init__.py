"""What a direct call is given, and stored things as messages."""
