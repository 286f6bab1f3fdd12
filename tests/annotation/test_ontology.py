import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cleanclust_server.analysis.annotation.collection import Collection, incidence
from cleanclust_server.analysis.annotation.ontology import propagate, resolve_terms
from cleanclust_server.analysis.work import SERIAL

TERMS = list("abcdefg")
term = st.sampled_from(TERMS)
relation = st.sampled_from(["is_a", "part_of", "regulates", "has_part"])


@given(st.lists(st.tuples(term, relation, term)), st.lists(st.tuples(term, st.integers(0, 4))), st.booleans())
def test_propagation_is_reachability_even_with_cycles(links, annotations, regulates):
    followed = {"is_a", "part_of"} | ({"regulates"} if regulates else set())
    expected = set(annotations)
    for _ in TERMS:
        expected |= {
            (up, gene) for t, gene in expected for at, how, up in links if at == t and how in followed
        }

    rows, genes = np.array([(TERMS.index(t), gene) for t, gene in annotations]).reshape(-1, 2).T
    table = pd.DataFrame(links, columns=["child", "relation", "parent"], dtype="str")
    found = propagate(incidence(rows, genes, (7, 5)), pd.Series(TERMS), table, regulates, SERIAL)
    assert {(TERMS[row], gene) for row, gene in zip(*found.nonzero(), strict=True)} == expected


def test_terms_resolve_through_alternatives_and_single_replacements():
    obsolete = {"old": ("older",), "older": ("alt",), "split": ("a", "b"), "loop": ("loop",)}
    found, notes = resolve_terms(
        ["b", "alt", "old", "split", "loop", "new"], ["a", "b"], {"alt": "a"}, obsolete
    )
    assert found.tolist() == [1, 0, 0, -1, -1, -1]
    assert {note.code: note.items for note in notes} == {
        "alt_ids": ("alt",),
        "replaced_terms": ("old",),
        "obsolete_terms": ("split", "loop"),
        "unknown_terms": ("new",),
    }


def test_a_collection_is_restricted_and_translated():
    sets = pd.DataFrame({"set_id": ["x", "y"], "name": "", "part": "", "url": ""})
    members = pd.DataFrame({"set_id": list("xxxyy"), "gene": list("abbbc")})
    collection = Collection.from_tables(sets, members)
    assert collection.restrict(["c", None, "b", "q", "b"]).toarray().tolist() == [
        [0, 0, 1, 0, 1],
        [1, 0, 1, 0, 1],
    ]
    merged = collection.translate(np.array([0, 1, 1]), np.array(["M", "M", "N"], object))
    assert merged.restrict(["M", "N"]).toarray().tolist() == [[1, 1], [1, 1]]
    assert merged.sizes.tolist() == [2, 2]
    assert collection.select(np.array([1])).genes.tolist() == ["b", "c"]
