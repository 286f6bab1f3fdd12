"""What features hand to each other. Each input has one resolver, named `find_...`."""
