"""The Gene Ontology in OBO format, parsed by goatools."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from cleanclust.errors import examples
from cleanclust_ingest.tabular.files import InputFile

PARTS = {"biological_process": "bp", "molecular_function": "mf", "cellular_component": "cc"}

# goatools reads by line in Python, and definitions, synonyms and references are most of the file.
_NEEDED_LINES = re.compile(
    r"^[ \t]*(\[\w+\]|(?:id|name|namespace|alt_id|is_a|relationship|is_obsolete|replaced_by"
    r"|data-version|default-namespace): .*|$)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Ontology:
    """`terms` (set_id, name, part, url) are the live terms and `links` (child, relation, parent) join them.

    `alt_ids` leads from a second id to its term, and `obsolete` from an obsolete term to its replacements.
    """

    version: str
    terms: pd.DataFrame
    links: pd.DataFrame
    alt_ids: dict[str, str]
    obsolete: dict[str, tuple[str, ...]]


def read_obo(file: InputFile) -> Ontology:
    from goatools.obo_parser import OBOReader

    text = "\n".join(line for block in file.blocks() for line in _NEEDED_LINES.findall(block[:-1]))
    # Only terms matter, and other stanzas may repeat what goatools allows once.
    text = re.sub(r"\n\[(?!Term\])\w+\](?:\n(?!\[).*)*", "", text)
    # goatools keeps only a term's last replaced_by, but all of its relationships.
    text = text.replace("\nreplaced_by: ", "\nrelationship: replaced_by ")
    # goatools takes only a path, which it opens in the locale's encoding, and ends a stanza at a blank line.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ontology.obo")
        path.write_text(text.replace("\n[", "\n\n[") + "\n", encoding="locale", errors="replace")
        reader = OBOReader(str(path), optional_attrs={"relationship"})
        try:
            ontology = _gather(file, reader)
        except (AssertionError, IndexError, ValueError):
            raise file.error(
                "a term has two ids or names, or a link with no target. Download the ontology again."
            ) from None
    _check(file, ontology)
    return ontology


def _gather(file: InputFile, reader: Any) -> Ontology:
    terms, links, alt_ids, obsolete = [], [], dict[str, str](), {}
    for count, term in enumerate(reader):
        if count % 5000 == 0:
            file.check()
        if term.alt_ids:
            alt_ids.update((alt_id.split()[0], term.id) for alt_id in term.alt_ids)
        if term.is_obsolete:
            obsolete[term.id] = tuple(sorted(term.relationship.get("replaced_by", ())))
            continue
        terms.append((term.id, term.name, PARTS.get(term.namespace, "")))
        links += [(term.id, "is_a", parent) for parent in term._parents]
        for relation, parents in term.relationship.items():
            links += [(term.id, relation, parent) for parent in parents]
    table = pd.DataFrame(sorted(terms), columns=["set_id", "name", "part"], dtype="str")
    urls = "https://amigo.geneontology.org/amigo/term/" + table["set_id"]
    return Ontology(
        (reader.data_version or "").strip().removeprefix("releases/"),
        table.assign(url=urls.where(table["set_id"].str.startswith("GO:"), "")),
        pd.DataFrame(links, columns=["child", "relation", "parent"], dtype="str"),
        alt_ids,
        obsolete,
    )


def _check(file: InputFile, ontology: Ontology) -> None:
    ids = ontology.terms["set_id"]
    if ids.empty:
        raise file.error("no live [Term] was found. Give an ontology in OBO format, such as go-basic.obo.")
    if len(broken := ids[ids.duplicated() | (ids == "") | (ontology.terms["name"] == "")]):
        raise file.error(f"terms are repeated, or lack an id or name: {examples(broken)}. Download it again.")
    parents = ontology.links["parent"][ontology.links["relation"] == "is_a"].unique().tolist()
    if missing := sorted(set(parents).difference(ids.tolist(), ontology.obsolete, ontology.alt_ids)):
        raise file.error(
            f"terms have parents that the file lacks ({examples(missing)}), so it is not whole. "
            "Download it again."
        )
