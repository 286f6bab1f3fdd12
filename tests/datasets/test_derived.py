"""Subsets, batch removal and combinations, and all else that must stay right on them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cleanclust
from cleanclust.cli import app, load_commands
from cleanclust_server.analysis.expression.batches import combat
from tests.shared import shared

SAMPLES = [f"S{n}" for n in range(48)]


def reads(seed=0):
    rng = np.random.default_rng(seed)
    means = np.tile(rng.gamma(2, 300, (120, 1)), len(SAMPLES))
    means[:30, ::2] *= 6
    means[:, 24:] *= rng.lognormal(0, 0.3, (120, 1))
    counts = rng.poisson(means * rng.lognormal(0, 0.2, means.shape))
    return pd.DataFrame(counts, [f"G{n}" for n in range(120)], SAMPLES)


def fields():
    rng = np.random.default_rng(1)
    columns = {"er": [0, 1] * 23 + [None] * 2, "stage": ["I", "II", "III"] * 16, "age": range(30, 78)}
    columns |= {"plate": [1] * 24 + [2] * 12 + [3] * 12, "site": ["a"] * 24 + ["b"] * 24}
    return pd.DataFrame(columns | {"time": rng.uniform(1, 99, 48), "event": [1, 1, 1, 0] * 12}, SAMPLES)


def imported(lab, name, table=None, **options):
    options = {"species": "human", "transform": "counts", "clinical": fields()} | options
    return lab.import_dataset(name, reads() if table is None else table, **options)


@pytest.fixture(scope="module")
def whole(lab):
    return imported(lab, "whole")


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({"where": "er == 1"}, "er == 1"),
        ({"where": ["er != 1", "age > 40"]}, "er == 0 and age > 40"),
        ({"where": "stage in (I, III) and age < 60"}, "stage != 'II' and age < 60"),
        ({"where": "er is missing"}, "er != er"),
        ({"where": "sample not in (S0, S1)"}, "age > 31"),
        ({"samples": ["S5", "S3", "S4"], "where": "er == 1"}, "age in (33, 35)"),
    ],
)
def test_a_subset_has_its_parents_values(lab, whole, options, query):
    part, expected = lab.subset("whole", name="part", **options), fields().query(query).index
    assert part.parent == "whole@1" and part.clinical.index.tolist() == expected.tolist()
    assert part.expression.equals(whole.expression[expected]) and part.counts.equals(whole.counts[expected])
    assert part.libraries.equals(whole.libraries.loc[expected])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "stage != IV"}, "no sample has 'IV' in 'stage'. It holds 'I', 'II', 'III'"),
        ({"where": "er in (1, 2)"}, "no sample has '2' in 'er'"),
        ({"where": "age > 100"}, "No sample"),
        ({"where": "len(age) > 1"}, "not a condition"),
        ({"where": "grade == 1"}, "no column 'grade'"),
        ({"samples": ["S1", "T2"]}, "has no 'T2'"),
        ({"samples": [], "where": "er == 1"}, "names no sample"),
        ({}, "Say which samples"),
        ({"where": "er == 1", "name": "whole"}, "Choose another name"),
    ],
)
def test_a_subset_is_never_silently_wrong(lab, whole, options, message):
    with pytest.raises(cleanclust.Error, match=message):
        lab.subset(whole, **{"name": "refused"} | options)


def test_a_results_groups_select_only_in_their_own_values(lab, whole):
    groups = lab.subtypes(whole, k=2, count=30)
    part = lab.subset(whole, groups=groups, where="group == 2", name="second group")
    assert part.clinical.index.tolist() == groups.labels.index[groups.labels == 2].tolist()
    assert "group" not in part.clinical
    with pytest.raises(cleanclust.InvalidInput, match="other values"):
        lab.subset(imported(lab, "namesakes", reads(5)), groups=groups, where="group == 2", name="refused")


def test_analyses_of_a_subset_equal_those_of_the_same_samples_imported(lab):
    values = np.log2(reads() + 1).mask(reads() % 97 == 0)
    imported(lab, "logs", values, transform="none")
    part = lab.subset(lab.subset("logs", where="age > 33", name="older"), where="er == 1", name="older er")
    assert part.noted("condition_unknown")["item"].tolist() == ["S46", "S47"]
    same = imported(lab, "cut by hand", values[part.clinical.index], transform="none")
    assert part.summary["missing"] == same.summary["missing"] > 0
    np.testing.assert_array_equal(lab.cluster(part).linkage, lab.cluster(same).linkage)
    ours, theirs = (lab.subtypes(one, k=2, count=30) for one in (part, same))
    assert ours.labels.equals(theirs.labels) and ours.expression.equals(theirs.expression)
    assert lab.markers(ours).table.equals(lab.markers(theirs).table)
    assert lab.survival(ours).logrank_p == lab.survival(theirs).logrank_p


def test_survival_follows_new_outcomes_only_for_the_same_samples_and_values(lab):
    imported(lab, "followed")
    lab.subset("followed", where="age > 35", name="followed part")
    groups = lab.subtypes("followed part", k=2, count=30)
    before = lab.survival(groups)
    lab.add_clinical("followed", fields()[["time"]][::-1].set_axis(SAMPLES))
    for stale in (lab.dataset("followed part"), lab.survival(groups)):
        assert any("none of the changes of followed@2" in note for note in stale.notes)
    lab.subset("followed", where="age > 35", name="followed part")
    after = lab.survival(groups)
    assert after.summary["dataset"] == "followed part@2" and after.logrank_p != before.logrank_p
    lab.subset("followed", where="age > 50", name="followed part")
    imported(lab, "followed", reads(3))
    lab.subset("followed", where="age > 35", name="followed part")
    imported(lab, "followed part", reads(4))
    assert lab.survival(groups).summary["dataset"] == "followed part@2"


def test_derived_datasets_are_amended_pickled_backed_up_and_deleted(new_lab, tmp_path):
    lab = new_lab
    whole = imported(lab, "whole")
    adjusted = lab.remove_batch(whole, batch="plate", keep="stage", name="adjusted")
    lab.subset(adjusted, where="plate in (1, 2)", name="part")
    lab.add_clinical("part", fields()[["time", "event"]], replace=True)
    part = lab.name_outcome("part", "Overall survival", time="time", event="event")
    assert part.parent == "adjusted@1" and list(part.clinical) == ["time", "event", "plate"]
    with pytest.raises(cleanclust.InvalidInput, match="changes 'plate'"):
        lab.add_clinical("part", fields()[["plate"]] * 0)
    lab.backup(tmp_path / "copy.duckdb")
    with cleanclust.connect(tmp_path / "copy.duckdb") as copy:
        pickled = pickle.dumps(copy.dataset("part"))
    restored = pickle.loads(pickled)
    assert restored.expression.equals(adjusted.expression.iloc[:, :36])
    assert restored.read("unadjusted").equals(whole.expression.iloc[:, :36])
    assert restored.counts.equals(whole.counts.iloc[:, :36])
    lab.cluster(part)
    assert lab.check() == []
    with pytest.raises(cleanclust.NotApplicable, match="whole@1, adjusted@1, part@1, part@2, part@3"):
        lab.delete("whole")
    lab.delete("whole", confirm=True)
    assert lab.datasets().empty and lab.results().empty and lab.check() == []


def test_scanbs_er_positive_tumours_keep_their_labels_when_standardised_within_it(lab):
    for name in ("unc", "scanb"):
        files = [shared(f"cohorts/{name}.{part}") for part in ("expression.tsv.gz", "clinical.tsv")]
        lab.import_dataset(f"{name} to cut", files[0], species="human", clinical=files[1])
    groups = lab.subtypes("unc to cut", k=3)
    positive = lab.subset("scanb to cut", where="er == 1", name="scanb er")
    with pytest.raises(cleanclust.InvalidInput, match='standardise="parent"'):
        lab.validate(groups, positive)
    everyone = lab.validate(groups, "scanb to cut", assign_only=True).labels
    within = lab.validate(groups, positive, standardise="parent")
    alone = lab.validate(groups, positive, standardise="self", assign_only=True).labels
    assert within.labels.equals(everyone[positive.clinical.index]) and within.outcome_p is not None
    basal = everyone[lab.dataset("scanb to cut").clinical["subtype"] == "Basal"].mode()[0]
    assert (within.labels == basal).sum() < 20 < 50 < (alone == basal).sum()


def test_lcl_is_adjusted_as_sva_does_it(lab):
    files = {"clinical": shared("cohorts/lcl.samples.tsv")}
    lcl = imported(lab, "lcl counts", shared("cohorts/lcl.counts.tsv.gz"), **files)
    values = lcl.expression[(lcl.counts > 0).all(axis=1)]
    imported(lab, "lcl seen", values, transform="none", **files)
    adjusted = lab.remove_batch("lcl seen", batch="study", keep=["sex"], name="lcl adjusted")
    expected = pd.read_csv(shared("reference/lcl.combat.tsv.gz"), sep="\t", index_col=0)
    np.testing.assert_allclose(adjusted.expression.iloc[::50], expected, rtol=0, atol=1e-4)


def test_missing_values_stay_and_constant_rows_are_left_alone():
    rng, batches = np.random.default_rng(0), np.arange(90) % 3
    kept = (rng.random((90, 1)) < 0.2 + 0.3 * batches[:, None]).astype(float)
    values = rng.normal(size=(200, 90)) + rng.normal(0, 2, (200, 3))[:, batches] + 3 * kept.T
    complete = combat(values, batches, kept)[0]
    values[rng.random(values.shape) < 0.02] = np.nan
    values[0, batches == 1], values[1, batches == 2], values[2, kept[:, 0] == 1] = 7, np.nan, np.nan
    adjusted, changed = combat(values, batches, kept)
    assert np.flatnonzero(~changed).tolist() == [0, 1, 2]
    np.testing.assert_array_equal(adjusted[:3], values[:3])
    np.testing.assert_array_equal(np.isnan(adjusted), np.isnan(values))
    assert np.nanmean(np.abs(adjusted - complete)[3:]) < 0.04


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"batch": "site", "keep": ["stage", "plate"]}, "'plate' is confounded with 'site'"),
        ({"batch": "plate", "keep": "site"}, "'site' is confounded with 'plate'"),
        ({"batch": "age"}, "have one sample"),
        ({"batch": "er"}, "missing for 2 samples"),
        ({"batch": "site", "keep": "er"}, "er is not missing"),
        ({"batch": "kit"}, "no column 'kit'"),
    ],
)
def test_batches_that_cannot_be_removed_are_refused(lab, whole, options, message):
    with pytest.raises(cleanclust.Error, match=message):
        lab.remove_batch(whole, name="refused", **options)


def test_counts_are_combined_as_if_imported_together(lab, whole):
    imported(lab, "site a", reads().iloc[:, :24])
    imported(lab, "site b", pd.concat([reads().iloc[::-1, 24:], reads().iloc[:1, 24:].set_axis(["extra"])]))
    both = lab.combine(["site a", "site b"], name="both sites")
    assert both.parents == ["site a@1", "site b@1"] and both.noted("not_shared")["item"].tolist() == ["extra"]
    assert both.expression.equals(whole.expression) and both.counts.equals(whole.counts)
    assert both.clinical.drop(columns="source").equals(whole.clinical)
    assert both.clinical["source"].tolist() == ["site a"] * 24 + ["site b"] * 24


def test_different_scales_are_combined_only_when_standardised(lab, whole):
    logs = np.log2(reads(2) + 1)
    imported(lab, "intensities", logs, transform="none", clinical=fields().assign(er="pos"))
    imported(lab, "ratios", logs.sub(logs.mean(axis=1), axis=0), transform="none")
    imported(lab, "mice", species="mouse")
    lab.subset(whole, where="age > 70", name="oldest")
    for others, message in [
        (["intensities", "whole"], "different scales"),
        (["intensities", "ratios"], "different scales"),
        (["mice", "whole"], "one species"),
        (["oldest", "whole"], "7 samples in common"),
        (["whole", "whole"], "two or more different"),
    ]:
        with pytest.raises(cleanclust.Error, match=message):
            lab.combine(others, name="refused")
    lab.name_outcome("intensities", "Survival", time="time", event="event", unit="months")
    lab.name_outcome("ratios", "Survival", time="time", event="event", unit="days")
    both = lab.combine(["intensities", "ratios"], standardise=True, name="standardised")
    by_source = both.expression.T.groupby(both.clinical["source"])
    np.testing.assert_allclose([by_source.mean() + 1, by_source.std()], 1)
    assert both.clinical.index[[0, 48]].tolist() == ["intensities:S0", "ratios:S0"]
    assert set(both.clinical["er"].dropna()) == {"pos", "0", "1"}
    assert "time" not in both.clinical and both.clinical["time (ratios)"].count() == 48


def test_months_and_days_are_not_joined_where_no_unit_is_stated(lab):
    imported(lab, "in months", clinical=fields().assign(patient=range(48)))
    in_days = fields().assign(time=fields()["time"] * 30, patient=range(1000, 1048))
    imported(lab, "in days", reads(1), clinical=in_days)
    both = lab.combine(["in months", "in days"], name="months and days")
    assert both.noted("units_differ")["item"].tolist() == ["time"]
    assert both.clinical[["time (in months)", "age", "patient"]].count().tolist() == [48, 96, 96]
    with pytest.raises(cleanclust.Error, match="time"):
        lab.prognosis(both)


def test_a_test_of_combined_datasets_says_what_became_of_the_sources(lab):
    for name, columns in [("first site", slice(24)), ("second site", slice(24, None))]:
        imported(lab, name, np.log2(reads() + 1).iloc[:, columns], transform="none", clinical=fields())
    plain = lab.combine(["first site", "second site"], name="sites")
    assert "source_not_modelled" in lab.differential(plain, by="age").note_codes
    assert "source_not_modelled" not in lab.differential(plain, by="age", covariates=["source"]).note_codes
    scaled = lab.combine(["first site", "second site"], standardise=True, name="scaled sites")
    changed = lab.differential(scaled, by="age")
    assert changed.summary["covariates"] == ["source"] and "source_covariate" in changed.note_codes
    assert "batch" not in " ".join([*changed.notes, changed.methods()])
    with pytest.raises(cleanclust.NotApplicable, match="left no difference to test"):
        lab.differential(scaled, by="source")


def test_probes_of_two_platforms_meet_at_their_gene(lab):
    values = np.log2(reads() + 1).iloc[:3]
    for name, genes, columns in [("u", "AAB", slice(24)), ("v", "BCA", slice(24, None))]:
        probes = pd.DataFrame({"probe": [f"{name}{n}_at" for n in range(3)], "gene": list(genes)})
        table = values.iloc[:, columns].set_axis(probes["probe"]).add([0, 3, 0], axis=0)
        imported(lab, f"chip {name}", table, transform="none", probes=probes)
    u, v = (lab.dataset(f"chip {name}").expression for name in "uv")
    best = u.iloc[:2].median(axis=1).argmax()
    both = lab.combine(["chip u", "chip v"], name="chips")
    np.testing.assert_array_equal(both.expression, np.hstack([u.iloc[[best, 2]], v.iloc[[2, 0]]]))


def test_the_commands(lab, whole, plain_store):
    load_commands()
    for command in (
        ["subset", "whole", "--name", "one", "--where", "plate in (1, 2)", "--where", "age > 30"],
        ["subset", "whole", "--name", "other", "--where", "plate == 3"],
        ["combine", "one", "other", "--name", "rejoined"],
        ["remove-batch", "rejoined", "--batch", "source", "--keep", "stage,age", "--name", "evened"],
    ):
        ran = CliRunner().invoke(app, ["--store", str(plain_store), *command])
        assert ran.exit_code == 0, ran.output
    assert lab.dataset("evened").expression.shape == (120, 47)
