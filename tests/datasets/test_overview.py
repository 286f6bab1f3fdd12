import numpy as np
import pandas as pd
import pytest

import cleanclust
from tests.shared import shared


def cohort(name):
    return pd.read_csv(shared(f"cohorts/{name}.expression.tsv.gz"), sep="\t", index_col=0).copy()


def noise(genes, samples):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(genes, samples)) + rng.normal(8, 2, (genes, 1))
    return pd.DataFrame(values, [f"G{n}" for n in range(genes)], [f"S{n}" for n in range(samples)])


def test_lcls_first_component_follows_the_study_until_that_is_removed(lab, tmp_path):
    options = {"species": "human", "clinical": shared("cohorts/lcl.samples.tsv")}
    lcl = lab.import_dataset(
        "lcl seen whole", shared("cohorts/lcl.counts.tsv.gz"), transform="counts", **options
    )
    seen = lab.overview(lcl)
    assert seen.associations.loc[0, ["component", "column"]].tolist() == ["PC1", "study"]
    assert seen.samples["library"].equals(lcl.counts.sum())
    assert "follows study" in seen.report(tmp_path / "lcl.html").read_text()
    lab.import_dataset("lcl no zeros", lcl.expression[(lcl.counts > 0).all(axis=1)], **options)
    adjusted = lab.remove_batch("lcl no zeros", batch="study", keep="sex", name="lcl evened")
    before, after = (
        lab.overview(one, top=5000)
        .associations.set_index(["component", "column"])
        .loc[("PC1", "study"), "r2"]
        for one in ("lcl no zeros", adjusted)
    )
    assert before == pytest.approx(0.45, abs=0.005) and after == pytest.approx(0.0003, abs=0.00005)


@pytest.mark.parametrize("samples", [3, 30, 150])
def test_components_are_those_of_the_most_variable_rows(lab, samples):
    table = noise(120, samples)
    seen = lab.overview(lab.import_dataset(f"noise {samples}", table, species="human"), top=80)
    used = table.loc[table.std(axis=1).nlargest(80).index]
    _, lengths, directions = np.linalg.svd(used.sub(used.mean(axis=1), axis=0), full_matrices=False)
    count = min(10, samples - 1)
    np.testing.assert_allclose(seen.components.abs(), np.abs(directions.T * lengths)[:, :count], atol=1e-8)
    np.testing.assert_allclose(seen.variance, (lengths**2 / (lengths**2).sum())[:count])
    assert seen.associations.empty and seen.copies.empty and not seen.outliers
    with pytest.raises(cleanclust.NotApplicable, match="library sizes"):
        seen.plot(kind="libraries")


def test_planted_copies_and_outliers_are_found_among_real_tumours_and_no_others(lab):
    rng, table = np.random.default_rng(0), cohort("duke")
    a, b, c, d = table.columns[:4]
    table = table.assign(
        same=table[a],
        rescaled=table[b] * 1.02 + 0.1,
        again=table[c] + rng.normal(0, 0.2, len(table)),
        shuffled=rng.permutation(table[d]),
        **{d: table[d] + 3},
    )
    seen = lab.overview(lab.import_dataset("duke planted", table.mask(table > 15), species="human"))
    assert set(zip(seen.copies["sample"], seen.copies["other"], strict=True)) == {
        (a, "same"),
        (b, "rescaled"),
        (c, "again"),
    }
    assert seen.outliers == [d, "shuffled"]


def test_replicates_of_a_clear_experiment_are_neither_copies_nor_outliers(lab):
    table = noise(300, 8)
    table.iloc[:150, :2] += 8
    clinical = pd.DataFrame(
        {"drug": ["$x$ <b>"] * 2 + ["none"] * 6, "dose": [*range(7), None]}, table.columns
    )
    seen = lab.overview(lab.import_dataset("clear", table, species="human", clinical=clinical))
    assert seen.copies.empty and not seen.outliers
    r2 = seen.associations.set_index(["component", "column"])["r2"]
    assert r2["PC2", "dose"] == pytest.approx(seen.components["PC2"].corr(clinical["dose"]) ** 2)
    assert r2["PC1", "drug"] > 0.99
    assert seen.plot().legends[0].get_title().get_text() == "drug"
    assert seen.plot(colour="dose", x=2, y=3).axes[0].get_xlabel().startswith("PC2")


def test_among_a_few_rows_only_equal_samples_are_copies(lab):
    table = noise(4, 90).assign(again=lambda table: table["S7"])
    copies = lab.overview(lab.import_dataset("four rows", table, species="human")).copies
    assert copies[["sample", "other"]].to_numpy().tolist() == [["S7", "again"]]


def test_a_patients_samples_do_not_count_as_so_many_patients(lab):
    table = noise(100, 24)
    table.iloc[:40, ::2] += 2
    clinical = pd.DataFrame(
        {"patient": np.arange(24) // 2, "drug": [1, 0] * 12, "sex": [1] * 12 + [0] * 12}, table.columns
    )
    tests = lab.overview(lab.import_dataset("paired", table, species="human", clinical=clinical)).associations
    assert dict(tests.groupby("column")["samples"].max()) == {"drug": 24, "sex": 12}
    assert tests.loc[0, ["component", "column"]].tolist() == ["PC1", "drug"]


def test_a_column_that_was_kept_across_uneven_batches_gets_no_p(lab, tmp_path):
    table = noise(100, 20)
    columns = {"batch": [0] * 10 + [1] * 10, "even": [0, 1] * 10, "uneven": [0] * 8 + [1, 1, 0, 0] + [1] * 8}
    lab.import_dataset("uneven", table, species="human", clinical=pd.DataFrame(columns, table.columns))
    seen = lab.overview(lab.remove_batch("uneven", batch="batch", keep=["even", "uneven"], name="evened out"))
    counts = seen.associations.groupby("column").count()
    assert dict(counts["q"]) == {"batch": 10, "even": 10, "uneven": 0} and (counts["r2"] == 10).all()
    assert "Columns with no p" in seen.report(tmp_path / "page.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(("samples", "adjusted"), [(8, False), (100, False), (100, True)])
def test_random_columns_follow_no_component(lab, samples, adjusted):
    """With `adjusted`, the column is kept, and is as uneven over the batches as one that has a p can be."""
    rng, table, tests = np.random.default_rng(samples), cohort("scanb").iloc[::20], []
    batch = np.arange(samples) % 2
    for _ in range(100):
        some = table.sample(samples, axis=1, random_state=rng)
        trait = batch ^ (np.arange(samples) < 2 * round(samples / 5))
        some += rng.normal(0, 0.5, (len(some), 1)) * batch * adjusted
        clinical = pd.DataFrame({"trait": trait} | ({"batch": batch} if adjusted else {}), some.columns)
        dataset = lab.import_dataset("random split", some, species="human", clinical=clinical)
        if adjusted:
            dataset = lab.remove_batch(dataset, batch="batch", keep="trait", name="random split evened")
        tests.append(lab.overview(dataset).associations.query("column == 'trait'"))
    low, any_found = (pd.concat(tests)["p"] < 0.05).mean(), np.mean([(t["q"] <= 0.05).any() for t in tests])
    print(f"{samples} samples, adjusted {adjusted}: p under 0.05 in {low:.1%}; any q in {any_found:.0%}")
    assert 0.02 < low < 0.07 and any_found <= 0.1
