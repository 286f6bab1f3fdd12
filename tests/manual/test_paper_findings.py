"""The CLEAN paper's findings on other cohorts. The expected figures are those of the authors' R package."""

import numpy as np
import pytest

import cleanclust
from scripts.paper_data import BREAST, SPECIES, import_breast_cohorts, import_tissues
from tests.shared import shared

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    sets = shared("annotation/go.gmt.gz")
    with cleanclust.connect(tmp_path_factory.mktemp("paper") / "lab.duckdb") as lab:
        lab.import_sets("go", sets, species="human")
        yield lab


@pytest.fixture(scope="module")
def genes(lab):
    return import_breast_cohorts(lab, shared("."))


@pytest.fixture(scope="module")
def tissues(lab):
    import_tissues(lab, shared("."))
    return [scores(lab, species) for species in SPECIES]


def scores(lab, dataset, **how):
    return lab.clean(lab.cluster(dataset, filter="copa", **how), sets="go", permutations=0)


@pytest.mark.parametrize(
    ("cohort", "expected"), [("unc", [5542, 36067]), ("duke", [12893, 40128]), ("scanb", [39315, 77564])]
)
def test_scaling_improves_coherence(lab, genes, cohort, expected):
    results = [scores(lab, cohort, genes=genes, metric="euclidean", scale=scale) for scale in (False, True)]
    coherence = lab.compare(results).coherence.query("measure == 'clean'")
    np.testing.assert_allclose(coherence["area"], expected, rtol=0.04)
    assert coherence["rank"].tolist() == [2, 1]


def test_clean_reproduces_between_cohorts_better_than_cwclean(lab, genes):
    pairs = lab.compare([scores(lab, cohort, genes=genes) for cohort in BREAST]).pairs
    assert set(pairs["genes"]) == {4663}
    np.testing.assert_allclose(pairs["correlation"], [0.65, 0.55, 0.65, 0.53, 0.70, 0.61], atol=0.02)
    assert (pairs["similarity_correlation"] < pairs["correlation"]).all()


def test_clean_reproduces_between_species_better_than_cwclean(lab, tissues):
    assert "22059" in tissues[1].genes.index  # Trp53, where the human table has 7157
    pairs = lab.compare(tissues).pairs
    assert pairs["genes"].min() > 9500
    np.testing.assert_allclose(pairs["odds_ratio"], [4.16, 1.29], atol=0.3)


def test_genes_with_significant_clean_separate_tissues_best(lab, tissues):
    auc = lab.informative_genes(tissues, label="tissue").table.set_index("list")["auc"]
    assert (auc.idxmax(), auc.idxmin()) == ("clean", "not clean")
