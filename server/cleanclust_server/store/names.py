"""The one form in which the names of releases and tokens are stored and looked up."""

import unicodedata

# Only an admin stores collections under these names.
LAB_COLLECTIONS = ("go", "kegg", "transfac")


def normal_name(name: str) -> str:
    """Composed letters, single spaces, and no space at either end."""
    return " ".join(unicodedata.normalize("NFC", name).split())
