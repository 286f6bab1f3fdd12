import numpy as np
import pytest

from cleanclust_server.analysis.expression.preparation import (
    copa_scores,
    fill_missing,
    prepare,
    row_quantile,
    standardise,
)

NA = np.nan


@pytest.fixture
def gapped():
    rng = np.random.default_rng(0)
    return np.where(rng.random((50, 21)) < 0.1, NA, rng.normal(5, 2, size=(50, 21)))


@pytest.mark.parametrize("q", [0, 0.5, 0.95, 1])
def test_quantiles_skip_missing_values(gapped, q):
    np.testing.assert_allclose(row_quantile(gapped, q), np.nanquantile(gapped, q, axis=1))


@pytest.mark.parametrize("q", [0, 0.5, 0.95, 1])
@pytest.mark.parametrize("width", [900, 901])
@pytest.mark.parametrize("gaps", [0, 1, 40])
def test_quantiles_of_wide_rows(gaps, width, q):
    values = np.random.default_rng(0).normal(size=(5, width))
    values[1, :gaps] = NA
    np.testing.assert_allclose(row_quantile(values, q), np.nanquantile(values, q, axis=1))


def test_scaling_and_copa_use_the_observed_values(gapped):
    centred = gapped - np.nanmedian(gapped, axis=1, keepdims=True)
    scaled = centred / np.nanstd(gapped, axis=1, ddof=1, keepdims=True)
    np.testing.assert_allclose(standardise(gapped, True), np.nan_to_num(scaled), atol=1e-12)
    np.testing.assert_allclose(standardise(gapped, False), np.nan_to_num(centred), atol=1e-12)
    np.testing.assert_allclose(standardise(gapped + 1e9, True), np.nan_to_num(scaled), atol=1e-6)
    uncentred = standardise(gapped, True, center=False)
    np.testing.assert_allclose(
        uncentred - np.median(uncentred, axis=1, keepdims=True), np.nan_to_num(scaled), atol=1e-12
    )
    np.testing.assert_allclose(
        np.median(uncentred, axis=1), np.nanmedian(gapped, axis=1) / np.nanstd(gapped, axis=1, ddof=1)
    )
    mad = 1.4826 * np.nanmedian(abs(centred), axis=1)
    np.testing.assert_allclose(copa_scores(gapped), np.nanquantile(centred, 0.95, axis=1) / mad)


def test_missing_values_become_the_median_and_are_counted():
    filled, (note,) = fill_missing(np.array([[1, NA, 2, 9], [1, 2, 3, 4]]), np.array(["a", "b"]))
    assert filled[0].tolist() == [1, 2, 2, 9]
    assert note.items == ("a",)


def test_every_row_that_is_left_out_is_in_a_note():
    rows = {
        "constant twin": (0, [9, 9, 9, 9, 9, NA]),
        "low twin": (0, [1, 2, 3, 4, 5, 60]),
        "high twin": (0, [2, 3, 4, 5, 6, 9]),
        "empty": (1, [NA] * 6),
        "sparse": (2, [1, 2, NA, NA, NA, NA]),
        "half": (-1, [1, 2, 9, NA, NA, NA]),
        "unknown": (-1, [1, 2, 3, 4, 5, 30]),
        "no mad": (3, [2, 2, 2, 2, 2, 50]),
        "silent": (4, [0, 0.1, 0.2, 0.3, 0.4, 8]),
    }
    keys, values = (np.array(part) for part in zip(*rows.values(), strict=True))
    ids = np.array(list(rows))
    prepared = prepare(values, ids, keys, top=3, scale=True, floor=1, filter="copa", unmapped="keep")
    assert ids[prepared.rows].tolist() == ["high twin", "half", "unknown"]
    assert {note.code: note.items for note in prepared.notes} == {
        "mostly_missing": ("empty", "sparse"),
        "constant": ("constant twin",),
        "collapsed": ("low twin",),
        "barely_expressed": ("silent",),
        "below_top": ("no mad",),
        "filled": ("half",),
    }
    assert "silent" in ids[prepare(values, ids, keys, top=3, scale=True, floor=None, filter="copa").rows]
    assert "silent" not in ids[prepare(values, ids, keys, top=None, scale=True, floor=1).rows]


def test_the_filter_keeps_the_most_variable_rows(gapped):
    rows = np.arange(len(gapped))
    kept = prepare(gapped, rows.astype(str), rows, top=10, scale=True, floor=None).rows
    assert set(kept) == set(np.argsort(-np.nanstd(gapped, axis=1, ddof=1))[:10])


@pytest.mark.parametrize(
    ("genes", "unmapped", "expected"),
    [
        (10, "last", [6, 7, 8, 9]),
        (3, "last", [0, 1, 2, 19]),
        (10, "keep", [16, 17, 18, 19]),
        (1, "last", [16, 17, 18, 19]),
    ],
)
def test_rows_with_no_gene_do_not_crowd_out_genes(genes, unmapped, expected):
    rows = np.arange(20)
    values, keys = np.outer(rows + 1.0, [0, 1, 2]), np.where(rows < genes, rows, -1)
    prepared = prepare(values, rows.astype(str), keys, top=4, scale=True, floor=None, unmapped=unmapped)
    assert prepared.rows.tolist() == expected
    assert sum(len(note.items) for note in prepared.notes) == 16
