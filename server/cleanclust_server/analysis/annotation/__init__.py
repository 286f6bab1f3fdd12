"""Gene ids, collections of sets, the ontology and motifs."""
