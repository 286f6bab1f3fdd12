"""ScoresService: sets of genes as the rows of a dataset."""
