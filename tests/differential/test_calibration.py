"""Error rates on real samples that are split at random. Run with `-m slow -s` to see them."""

import numpy as np
import pandas as pd
import pytest

from tests.shared import shared

RUNS = 100


def rates(name, tables):
    """Genes move together, so the share of one run strays far from 5%, and the runs give its error."""
    shares = [(table["p"] <= 0.05).mean() for table in tables]
    any_called = np.mean([(table["q"] <= 0.05).any() for table in tables])
    error = np.std(shares) / np.sqrt(len(shares))
    print(f"\n{name}: {np.mean(shares):.1%} of p (± {2 * error:.1%}), any q in {any_called:.1%} of runs")
    return np.mean(shares), error, any_called


def hold(name, tables):
    share, error, any_called = rates(name, tables)
    assert 0.03 - 2 * error < share < 0.055 + 2 * error
    assert any_called <= 0.05 + 2.5 * np.sqrt(0.05 * 0.95 / len(tables))


def split(rng, samples, size, levels="ab"):
    return pd.Series(np.resize(list(levels), size), rng.choice(samples, size, replace=False))


def test_a_few_random_splits_of_counts_find_next_to_nothing(human_lab, lcl):
    rng = np.random.default_rng(0)
    splits = [split(rng, lcl.clinical.index, 8) for _ in range(10)]
    hold("lcl, 8", [human_lab.differential(lcl, labels=labels).table for labels in splits])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cohort", "size", "levels"),
    [("scanb", 8, "ab"), ("scanb", 100, "ab"), ("scanb", 30, "abc"), ("lcl", 8, "ab"), ("lcl", 100, "ab")],
)
def test_random_splits(human_lab, request, cohort, size, levels):
    dataset, rng = request.getfixturevalue(cohort), np.random.default_rng(size)
    splits = [split(rng, dataset.clinical.index, size, levels) for _ in range(RUNS)]
    tables = [human_lab.differential(dataset, labels=labels).table[["p", "q"]] for labels in splits]
    hold(f"{cohort}, {size} in {len(levels)} groups", tables)


@pytest.mark.slow
@pytest.mark.parametrize("transform", ["counts", "none"])
@pytest.mark.parametrize("size", [8, 100])
def test_random_splits_after_removing_unbalanced_batches(human_lab, lcl, transform, size):
    """Three quarters of each group come from one of lcl's two studies."""
    counts = lcl.counts
    values = (counts if transform == "counts" else lcl.expression)[(counts > 0).all(axis=1)]
    rng, tables, naive = np.random.default_rng(size), [], []
    studies = lcl.clinical.groupby("study").groups.values()
    for run in range(RUNS // 2):
        arms = pd.concat(
            split(rng, samples, size // 2, levels)
            for samples, levels in zip(studies, ("aaab", "bbba"), strict=True)
        )
        clinical = lcl.clinical.loc[arms.index].assign(arm=arms)
        options = {"species": "human", "clinical": clinical}
        drawn = human_lab.import_dataset("unbalanced", values[arms.index], transform=transform, **options)
        adjusted = human_lab.remove_batch(drawn, batch="study", keep="arm", name="unbalanced-adjusted")
        tables.append(human_lab.differential(adjusted, by="arm").table[["p", "q"]])
        if transform == "none" and run < 20:
            copied = human_lab.import_dataset("unbalanced-copied", adjusted.expression, **options)
            naive.append(human_lab.differential(copied, by="arm").table[["p", "q"]])
    hold(f"lcl as {transform}, {size}, after remove_batch", tables)
    if naive:
        assert rates("the adjusted values themselves", naive)[0] > 0.075


@pytest.mark.slow
def test_traits_with_the_clinical_table_shuffled(human_lab, scanb):
    hallmarks = shared("formats/gene-sets/h.all.v7.0.symbols.gmt")
    sets = human_lab.import_sets("changes-hallmark", hallmarks, species="human")
    human_lab.score_samples(scanb, sets=[sets], name="changes-scores")
    clinical, rng, tables = scanb.clinical, np.random.default_rng(0), []
    for _ in range(RUNS):
        shuffled = human_lab.add_clinical(
            "changes-scores", clinical.set_axis(rng.permutation(clinical.index))
        )
        tables.append(human_lab.traits(shuffled).table)
    hold("traits", tables)
