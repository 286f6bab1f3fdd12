"""How often CLEAN's defaults call what is not there, and that they find what is, on real cohorts."""

import numpy as np
import pandas as pd
import pytest

from tests.shared import shared


def cohort(name):
    return pd.read_table(shared(f"cohorts/{name}.expression.tsv.gz"), index_col=0, keep_default_na=False)


@pytest.fixture(scope="module")
def duke():
    return cohort("duke")


def shuffled_ids(lab, name, runs, **options):
    """Scores of a cohort's own tree, with its gene ids shuffled over its rows."""
    table = cohort(name)
    lab.import_dataset(f"errors_{name}", table, species="human")
    tree = lab.cluster(f"errors_{name}")
    for run in runs:
        ids = np.random.default_rng(run).permutation(tree.ids)
        lab.import_dataset("errors_ids", table.loc[tree.ids].set_axis(ids).iloc[:, :40], species="human")
        yield lab.clean(lab.import_clustering("errors_ids", linkage=tree.linkage), seed=run, **options)


@pytest.mark.parametrize(
    "method", ["average", *(pytest.param(m, marks=pytest.mark.slow) for m in ("complete", "ward"))]
)
def test_rows_of_noise_are_under_a_twentieth_of_the_significant_genes(human_lab, duke, method):
    rng, values = np.random.default_rng(0), duke.to_numpy(copy=True)
    noise = rng.random(len(values)) < 0.5
    values[noise] = rng.permuted(values[noise], axis=1)
    human_lab.import_dataset("half_noise", pd.DataFrame(values, duke.index, duke.columns), species="human")
    genes = human_lab.clean(human_lab.cluster("half_noise", method=method), "go").genes
    for q in ("clean_q", "cwclean_q"):
        called = genes.index[genes[q] <= 0.05]
        assert len(called) > 500
        assert called.isin(duke.index[noise]).mean() < 0.05


@pytest.mark.slow
def test_about_one_shuffled_cohort_in_twenty_has_a_module_or_a_significant_gene(human_lab):
    runs = shuffled_ids(human_lab, "duke", range(100), sets=["go:bp", "go:cc"], permutations=39)
    called = [[len(s.modules) > 0, *(s.genes[["clean_q", "cwclean_q"]] <= 0.05).any()] for s in runs]
    assert (np.mean(called, axis=0) <= 0.1).all()


@pytest.mark.slow
def test_shuffled_cohorts_agree_as_much_as_the_baseline_says(human_lab):
    runs = list(shuffled_ids(human_lab, "duke", range(12), sets="go", permutations=0))
    pairs = human_lab.compare(runs).pairs.query("measure == 'clean'")
    both, only_a, only_b, neither = pairs[["both", "only_a", "only_b", "neither"]].mean()
    pooled = both * neither / (only_a * only_b)
    assert pooled > 1.5
    assert pairs["baseline_odds_ratio"].median() == pytest.approx(pooled, rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["unc", "scanb", "vantveer"])
def test_the_defaults_find_the_biology_of_breast_cancer(human_lab, name):
    probes = shared("cohorts/vantveer.probes.tsv.gz") if name == "vantveer" else None
    table = shared(f"cohorts/{name}.expression.tsv.gz")
    human_lab.import_dataset(f"whole_{name}", table, species="human", probes=probes)
    scores = human_lab.clean(human_lab.cluster(f"whole_{name}"), "go")
    symbols, modules = scores.genes["symbol"], scores.modules
    assert scores.summary["significant"] > 2500
    assert modules["label"].is_unique
    assert all(modules["label"].str.startswith(name).any() for name in ("immune response", "cell cycle"))
    luminal = next(module for module in modules.itertuples() if "ESR1" in set(symbols[module.genes]))
    assert luminal.label.startswith(symbols[luminal.core[0]])
    assert {"ESR1", "GATA3", "XBP1"} & set(symbols[luminal.core])
