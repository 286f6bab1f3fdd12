"""Gene tables, GO, orthologs and users' own sets."""
