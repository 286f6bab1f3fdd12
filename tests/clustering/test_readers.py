import pytest

from cleanclust_ingest.expression.clusterings import read_listing
from tests.datasets.saving import saved


@pytest.mark.parametrize("header", ["", "gene,cluster\n", "gene,0\n", ",0\n", '"x"\n', "Row,Module no.\n"])
def test_labels_under_any_header(tmp_path, header):
    table = read_listing(saved(tmp_path, header + "A,0\nB,1\nC,0\n"), set("ABC"), 2)
    assert [row.cells for row in table.rows] == [["A", "0"], ["B", "1"], ["C", "0"]]
