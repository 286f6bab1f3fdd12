"""One module for each subject: the tables, figures and report of its results."""
