"""Tables of samples and patients."""
