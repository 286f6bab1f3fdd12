"""The functional coherence of a clustering."""
