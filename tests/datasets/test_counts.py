import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import cleanclust
from cleanclust_server.analysis.expression.counts import _middle
from tests.shared import shared


def reads(genes=300, samples=12, depth=300):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.gamma(4, depth / 4, (genes, samples)))
    return pd.DataFrame(counts, [f"G{n}" for n in range(genes)], [f"S{n}" for n in range(samples)])


def test_airway_has_edgers_factors_and_values(lab):
    path = shared("cohorts/airway.counts.tsv.gz")
    expected = pd.read_csv(shared("reference/airway.tmm.tsv"), sep="\t", index_col=0)
    airway = lab.import_dataset("airway counts", path, species="human", transform="counts")
    np.testing.assert_allclose(airway.libraries, expected[["library", "factor"]], rtol=0, atol=1e-8)
    found = airway.expression.loc[["ENSG00000000003", "ENSG00000000005"]].T
    np.testing.assert_allclose(found, expected[["TSPAN6", "TNMD"]], rtol=0, atol=1e-8)
    assert found["ENSG00000000005"].nunique() == 1
    np.testing.assert_array_equal(airway.counts, pd.read_csv(path, sep="\t", index_col=0))


@pytest.mark.parametrize("levels", [1, 2, 3, 5, 1000])
def test_ties_are_trimmed_by_their_mean_rank(levels):
    rng = np.random.default_rng(levels)
    for size in range(1, 40):
        values = rng.integers(levels, size=size).astype(float)
        ranks, cut = rankdata(values), int(0.3 * size)
        np.testing.assert_array_equal(_middle(values, 0.3), (ranks >= cut + 1) & (ranks <= size - cut))


def test_estimated_counts_keep_their_fractions_through_a_new_version(lab):
    counts = reads() + 0.25
    first = lab.import_dataset("estimated", counts, species="human", transform="counts")
    second = lab.add_clinical(first, pd.DataFrame({"sample": counts.columns, "age": range(12)}))
    np.testing.assert_array_equal(second.counts, counts)
    assert second.libraries.equals(first.libraries)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t, {"transform": None}, '"counts" for read counts'),
        (lambda t: np.log2(t + 1), {}, "look logged"),
        (lambda t: t - 200, {}, "cannot be negative"),
        (lambda t: t.where(t > 60), {}, "values are missing"),
        (lambda t: 1e6 * t / t.sum(), {}, "TPM or CPM"),
        (lambda t: t.assign(S3=0), {}, "no reads at all in 'S3'"),
        (lambda t: t, {"floor": 5}, "floor: counts are kept"),
    ],
)
def test_what_is_not_counts_is_refused(lab, change, options, message):
    with pytest.raises(cleanclust.InvalidInput, match=message):
        lab.import_dataset(
            "not counts", change(reads()), species="human", **{"transform": "counts"} | options
        )


@pytest.mark.parametrize("depth", [300, 100_000])
def test_barely_expressed_rows_are_left_out_however_shallow_the_libraries(lab, depth):
    counts = reads(depth=depth)
    counts.iloc[:5] = 0
    counts.iloc[:5, 0] = 3 * depth
    whole = lab.import_dataset(f"depth {depth}", counts, species="human", transform="counts")
    left_out = lab.cluster(whole).noted("barely_expressed")["item"]
    assert left_out.tolist() == counts.index[:5].tolist()
