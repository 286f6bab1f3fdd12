import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from cleanclust.errors import InvalidInput
from cleanclust_server.analysis.clustering.tree import checked_linkage, cut, layout

TREE = hierarchy.linkage(np.random.default_rng(0).normal(size=(60, 4)), "average")


def test_the_layout_is_that_of_scipy():
    order, start, size = layout(TREE)
    for node in hierarchy.to_tree(TREE, rd=True)[1]:
        assert order[start[node.id] : start[node.id] + size[node.id]].tolist() == node.pre_order()


@pytest.mark.parametrize("k", [1, 2, 7, 60])
def test_a_cut_numbers_groups_by_first_leaf(k):
    expected = pd.factorize(hierarchy.cut_tree(TREE, k).ravel())[0]
    np.testing.assert_array_equal(cut(TREE, k), expected)


def test_a_chain_of_50000_leaves_at_one_height():
    leaves = 50_000
    chain = np.zeros((leaves - 1, 4))
    chain[:, 0], chain[1:, 1] = np.arange(1, leaves), leaves + np.arange(leaves - 2)
    chain = checked_linkage(chain, leaves)
    np.testing.assert_array_equal(chain[:, 3], np.arange(2, leaves + 1))
    np.testing.assert_array_equal(layout(chain).order, np.arange(leaves)[::-1])
    assert np.bincount(cut(chain, 3)).tolist() == [leaves - 2, 1, 1]


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        (0, np.nan, "missing"),
        (0, 1.5, "whole number"),
        (0, -3, "hclust"),
        (1, 65, "not yet made"),
        (1, TREE[0, 0], "already joined"),
        (2, -1, "negative height"),
    ],
)
def test_a_broken_linkage_is_refused_with_its_row(column, value, cause):
    broken = TREE.copy()
    broken[5, column] = value
    with pytest.raises(InvalidInput, match=f"row 5 .*{cause}"):
        checked_linkage(broken, 60)


def test_ids_must_match_the_leaves():
    with pytest.raises(InvalidInput, match="one id for each leaf"):
        checked_linkage(TREE, 59)
