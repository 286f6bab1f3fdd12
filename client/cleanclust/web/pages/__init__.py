"""The portal's pages. Each module has a blueprint, `pages`."""
