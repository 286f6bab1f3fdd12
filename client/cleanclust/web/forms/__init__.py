"""Forms made from the proto descriptors. No analysis has code of its own here."""
