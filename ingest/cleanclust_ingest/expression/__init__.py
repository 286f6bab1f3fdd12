"""Expression tables, and the probe tables and clusterings that come with them."""
