"""Finding, reading, labelling and deleting what is stored."""
