"""A linear model for each row, with moderated variances."""
