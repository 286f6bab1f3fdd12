import numpy as np
import pytest
from scipy.cluster import hierarchy

from cleanclust.errors import InvalidInput
from cleanclust_ingest.expression.treeview import read_cdt, read_gene_tree, read_sample_tree
from cleanclust_ingest.tabular.files import InputFile
from tests.shared import shared

CDT = """GID\tUNIQID\tNAME\tGWEIGHT\ts1\ts2
AID\t\t\t\tARRY1X\tARRY0X
Tissue\t\t\t\tlung\tliver
EWEIGHT\t\t\t\t1\t1
GENE2X\ta\tfirst\t1\t0.5\t
GENE0X\tb\tsecond\t1\t1.5\t2
GENE1X\ta\tthird\t1\t-1\t3
"""
GTR = "NODE1X\tGENE2X\tGENE0X\t0.75\nNODE2X\tNODE1X\tGENE1X\t-0.5\n"


def outside(name):
    return InputFile(shared(f"formats/treeview/{name}"), name)


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return InputFile(tmp_path / name, name)

    return write


@pytest.mark.parametrize(
    ("table", "shape", "empty", "first", "roots"),
    [
        ("spellman.cdt", (97, 60), 404, ("GENE94X", "YKR091W", 0.10), (-0.382232, -0.176313)),
        ("threshold.cdt.gz", (2466, 79), 3760, ("GENE2274X", "YOR265W", 0.07), (-0.606047, -0.141257)),
    ],
)
def test_outside_files_have_their_listed_values(table, shape, empty, first, roots):
    cdt = read_cdt(outside(table))
    assert cdt.values.shape == (len(cdt.ids), len(cdt.samples)) == shape
    assert np.isnan(cdt.values).sum() == empty
    assert (cdt.gene_keys[0], cdt.ids[0], cdt.values[0, 0]) == first

    stem = table.split(".")[0]
    trees = read_gene_tree(outside(f"{stem}.gtr"), cdt), read_sample_tree(outside(f"{stem}.atr"), cdt)
    for tree, leaves, root in zip(trees, shape, roots, strict=True):
        assert hierarchy.is_valid_linkage(tree)
        assert tree[-1, 2:] == pytest.approx([1 - root, leaves])
        assert sorted(hierarchy.leaves_list(tree)) == list(range(leaves))


@pytest.mark.parametrize("ending", ["\n", "\t\r\n"])
def test_rows_about_samples_are_no_genes_and_repeated_ids_stay_apart(written, ending):
    cdt = read_cdt(written("a.cdt", CDT.replace("\n", ending)))
    assert (cdt.ids, cdt.samples, cdt.sample_keys) == (["a", "b", "a#2"], ["s1", "s2"], ["ARRY1X", "ARRY0X"])
    np.testing.assert_array_equal(cdt.values, [[0.5, np.nan], [1.5, 2], [-1, 3]])
    assert read_gene_tree(written("a.gtr", GTR), cdt).tolist() == [[0, 1, 0.25, 2], [3, 2, 1.5, 3]]


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (GTR.replace("GENE1X", "GENE9X"), "line 2, column 3: 'GENE9X' is neither"),
        (GTR.replace("GENE1X", "GENE0X"), "line 2, column 3: 'GENE0X' is joined twice"),
        (GTR.replace("NODE2X", "NODE1X"), "line 2, column 1: 'NODE1X' is named twice"),
        (GTR.replace("0.75", "high"), "line 1, column 4: 'high' is not a number"),
        (GTR.replace("\t0.75", ""), "line 1: a tree's row has"),
        (GTR.splitlines()[0], "in 2 pieces"),
        ("", "holds no tree"),
    ],
)
def test_a_broken_tree_is_refused_with_its_place(written, tree, message):
    with pytest.raises(InvalidInput, match=message):
        read_gene_tree(written("a.gtr", tree), read_cdt(written("a.cdt", CDT)))


def test_a_plain_table_is_no_cdt(written):
    with pytest.raises(InvalidInput, match="no CDT file"):
        read_cdt(written("a.cdt", "gene\ts1\ts2\na\t1\t2\nb\t3\t4\n"))
