"""Prognosis through the server: what is tested, who counts, and what is refused."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, fisher_exact

import cleanclust
from cleanclust.errors import InvalidInput, NotApplicable, NotFound
from tests.servers import run_cli, serving
from tests.three_groups import GENES, SETS, cohort
from tests.three_groups import groups as groups
from tests.three_groups import lab as lab
from tests.three_groups import store as store

BOTH, BAD = ["first", "second"], "1040"


def test_named_genes_equal_their_rows_among_all_and_the_direct_call(lab):
    every, named = lab.prognosis(BOTH), lab.prognosis(BOTH, genes=["1299", BAD, "nowhere"])
    assert set(every.table.index[:20]) == set(GENES[40:60])
    assert named.table["cohorts"].to_dict() == {"1299": 2, BAD: 2, "nowhere": 0}
    assert named.noted("not_measured")["item"].tolist() == ["nowhere"] * 2
    assert named.table["q"][BAD] == pytest.approx(2 * every.table["p"][BAD])

    stored = len(lab.results())
    direct = lab.gene_prognosis(BAD)
    assert direct.cohorts["dataset"].tolist() == ["first@1", "second@1"]
    assert direct.table["log_hr"][0] == pytest.approx(every.table["log_hr"][BAD])
    assert len(lab.results()) == stored
    facts = lab.gene(BAD).results.set_index("result")
    assert facts["value"][every.id] == pytest.approx(every.table["hazard_ratio"][BAD])
    assert lab.gsea(every, sets="planted").table.iloc[0]["set_id"] == "set 40"


def test_sets_signs_and_datasets_of_scores(lab):
    sets = {"bad": SETS["set 40"], "flipped": {"down": SETS["set 40"]}, "noise": SETS["set 200"]}
    table = lab.prognosis(BOTH, sets=sets, permutations=99).table
    assert table["log_hr"]["bad"] == pytest.approx(-table["log_hr"]["flipped"])
    assert table["log_hr"]["bad"] > 0.5
    assert table["p_random"]["bad"] == 0.01 < 0.2 < table["p_random"]["noise"]
    assert table["representative"]["flipped"] == table["representative"]["bad"]
    levels = [lab.score_samples(name, sets=sets) for name in BOTH]
    numbers = ["log_hr", "p", "p_random"]
    pd.testing.assert_frame_equal(
        lab.prognosis(levels, permutations=99).table[numbers], table[numbers], check_like=True
    )

    [ratio] = lab.survival("first", covariates="bad", scores=levels[0]).hazard_ratios["hazard_ratio"]
    assert ratio == pytest.approx(lab.prognosis(levels[0], genes="bad").table["hazard_ratio"]["bad"])
    with pytest.raises(InvalidInput, match="was not made from second@1"):
        lab.survival("second", covariates="bad", scores=levels[0])
    large = lab.prognosis("first", sets={"most": GENES[:200]})
    assert large.table["p_random"].isna().all()
    assert large.noted("no_p_random")["item"].tolist() == ["most"]


def test_each_cohort_has_its_own_columns_and_limit(lab):
    values, clinical = cohort(2)
    days = clinical.assign(time=clinical["time"] * 30).rename(columns={"time": "days", "event": "died"})
    lab.import_dataset("days", values, species="human", clinical=days.drop(columns="age"))
    names, options = ["first", "days"], {"genes": [BAD], "time": {"days": "days"}, "event": {"days": "died"}}
    risk = lab.prognosis(
        names, **options, covariates={"first": ["age"]}, follow_up={"first": 20, "days": 600}
    )
    assert risk.cohorts["events"][1] == (clinical["event"] & (clinical["time"] <= 20)).sum()
    alone = lab.prognosis("first", genes=[BAD], covariates="age", follow_up=20)
    assert risk.cohorts["log_hr"][0] == alone.table["log_hr"][BAD]
    assert alone.table["p"][BAD] == alone.cohorts["p"][0]
    with pytest.raises(InvalidInput, match="different units"):
        lab.prognosis(names, **options, follow_up=40)
    with pytest.raises(InvalidInput, match="days: covariates: the clinical table has no column 'age'"):
        lab.prognosis(names, **options, covariates="age")


def test_cohorts_that_share_patients_are_not_pooled(lab):
    values, clinical = cohort(0)
    other, theirs = cohort(3)
    young, old = (lab.subset("first", where=rule, name=rule[-2:]) for rule in ("age < 56", "age > 55"))
    renamed = dict(zip(clinical.index, theirs.index, strict=True))
    copies = {
        "renamed": (values.rename(columns=renamed), theirs),
        "other platform": (other.set_axis(values.columns, axis=1), clinical),
    }
    for name, (table, outcomes) in copies.items():
        lab.import_dataset(name, table, species="human", clinical=outcomes)
    for copy in (young, *copies):
        with pytest.raises(NotApplicable, match="patients in common") as caught:
            lab.prognosis([copy, "first"], genes=[BAD])
        assert caught.value.reason == "shared_patients"
    with pytest.raises(InvalidInput, match="given twice"):
        lab.prognosis(["first", "first@1"])

    namesakes = other.set_axis(values.columns, axis=1), theirs.set_axis(clinical.index)
    lab.import_dataset("namesakes", namesakes[0], species="human", clinical=namesakes[1])
    assert lab.prognosis([young, old, "namesakes"], genes=[BAD]).table["samples"][BAD] == 180
    pooled = lab.gene_prognosis(BAD).cohorts.set_index("dataset")["pooled"]
    assert pooled[["first@1", young.label, "renamed@1"]].tolist() == [True, False, False]


def test_a_patient_counts_once_and_by_the_tumour(lab):
    values, clinical = cohort(4)
    lab.import_dataset("plain", values, species="human", clinical=clinical)
    expected = lab.prognosis("plain", genes=[BAD]).table
    patients = [f"TCGA-AA-{number:04}" for number in range(90)]
    names = [f"{one}-11A" for one in patients[:30]] + [f"{one}-01A" for one in patients]
    doubled = pd.concat([values.iloc[:, 60:], values], axis=1).set_axis(names, axis=1)
    outcomes = pd.concat([clinical[:30], clinical]).set_axis(names)
    lab.import_dataset("barcodes", doubled, species="human", clinical=outcomes)
    pd.testing.assert_frame_equal(lab.prognosis("barcodes", genes=[BAD]).table, expected)
    assert lab.survival("barcodes", by=BAD).groups["samples"].tolist() == [30, 30, 30]
    assert lab.table_one("barcodes", by="truth")["all"][0] == "90"

    names = [f"s{number}" for number in range(120)]
    tissues = outcomes.set_axis(names).assign(
        patient=[*range(30), *range(90)], tissue=["Normal"] * 30 + ["Tumour"] * 90
    )
    lab.import_dataset("tissues", doubled.set_axis(names, axis=1), species="human", clinical=tissues)
    with pytest.raises(NotApplicable, match="both normal and other tissue"):
        lab.prognosis("tissues", genes=[BAD])


def test_removed_batches_are_in_the_model(lab):
    values, clinical = cohort(5)
    site = np.where(clinical["truth"] == 3, "a", np.tile(["a", "b"], 45))
    lab.import_dataset(
        "sites", values + 3 * (site == "a"), species="human", clinical=clinical.assign(site=site)
    )
    adjusted = lab.prognosis(lab.remove_batch("sites", batch="site", name="levelled"), genes=["1299"]).table
    assert adjusted["p"].item() == pytest.approx(
        lab.prognosis("sites", genes=["1299"], covariates="site").table["p"].item()
    )


def test_the_direct_call_reads_the_same_row_of_every_kind_of_dataset(lab):
    (values, clinical), gene = cohort(6), "only here"
    values, clinical = values.rename({BAD: gene}), clinical.assign(site=np.tile(["a", "b"], 45))
    tables = {
        "whole numbers": values.round().astype(int),
        "singles": values.astype("f4"),
        "narrow": values.iloc[:, ::7],
    }
    datasets = [
        lab.import_dataset(name, own, species="human", clinical=clinical) for name, own in tables.items()
    ]
    datasets.append(lab.remove_batch("singles", batch="site", name="singles levelled"))
    datasets += [lab.subset(one, where="age > 45", name=f"older {one.name}") for one in datasets[1::2]]
    expected = {one.label: lab.prognosis(one, genes=[gene]).table["log_hr"][gene] for one in datasets}
    assert lab.gene_prognosis(gene).cohorts.set_index("dataset")["log_hr"].to_dict() == pytest.approx(
        expected
    )


def test_survival_by_a_gene_takes_the_thirds_that_prognosis_draws(lab):
    fit, risk = lab.survival("first", by=BAD), lab.prognosis("first", genes=[BAD])
    assert fit.hazard_ratios[["level", "reference"]].to_numpy().tolist() == [
        ["middle", "low"],
        ["high", "low"],
    ]
    assert set(fit.samples.index[fit.samples["group"] == "high"]) == set(
        cohort(0)[0].loc[BAD].nlargest(30).index
    )
    assert "prognosis" in fit.notes[0]
    pd.testing.assert_frame_equal(risk.curves(BAD).drop(columns="dataset"), fit.curves)
    with pytest.raises(NotFound, match="did not test"):
        risk.thirds("1041")


def test_a_crosstab_has_its_test(lab, groups):
    assert groups.crosstab("truth").attrs == {"test": "permutation", "p": 1 / 20_000}
    assert groups.crosstab("time").attrs == {"test": None, "p": None}
    status = groups.crosstab("status")
    assert status.attrs == {"test": "chi-square", "p": pytest.approx(chi2_contingency(status).pvalue)}
    few = lab.subset("first", samples=list(cohort(0)[1].index[33:47]), name="few")
    small = lab.subtypes(few, k=2, count=60, method="ward").crosstab("status")
    assert small.attrs == {"test": "Fisher", "p": pytest.approx(fisher_exact(small).pvalue)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genes": []}, "the list is empty"),
        ({"genes": ["MKI67"]}, "no dataset has 'MKI67'"),
        ({"genes": [BAD], "sets": "planted"}, "not both"),
        ({"genes": [BAD], "covariates": BAD}, "There is no estimate"),
        ({"strata": "event"}, "part of the outcome"),
        ({"strata": "truth", "covariates": "truth"}, "in one way"),
        ({"strata": ["age", "status"]}, "as a covariate"),
        ({"follow_up": -1}, "should be above 0"),
        ({"sets": "planted", "permutations": 5}, "at least 19"),
        ({"time": {"third": "days"}}, "not among the datasets"),
    ],
)
def test_refusals(lab, options, message):
    with pytest.raises((InvalidInput, NotApplicable), match=message):
        lab.prognosis("first", **options)


@pytest.mark.slow
def test_commands_reports_and_figures(lab, store, tmp_path):
    def run(*arguments):
        return pd.read_csv(io.StringIO(run_cli("--store", store, *arguments).stdout), sep="\t")

    own = ["--covariates", "first=age,status", "--follow-up", "second=20", "--report", tmp_path / "sets.html"]
    table = run("prognosis", *BOTH, "--sets", "planted", *own)
    risk = lab.prognosis(
        BOTH, sets="planted", covariates={"first": ["age", "status"]}, follow_up={"second": 20}
    )
    assert table["log_hr"].tolist() == pytest.approx(risk.table["log_hr"].tolist())
    page = (tmp_path / "sets.html").read_text()
    assert "against random sets" in page.partition("<dt>")[2].partition("</dt>")[0]
    assert "adjusted for age and status" in risk.methods()
    assert "censored at 20" in risk.methods()
    assert "Thirds of set 0" in risk.plot(kind="thirds", id="set 0").legends[0].get_title().get_text()
    assert (
        f"Higher {BAD} goes with a worse outcome"
        in lab.prognosis("first", genes=[BAD]).report(tmp_path / "one.html").read_text()
    )
    assert run("gene-prognosis", BAD)["hazard_ratio"][0] > 1
    assert run("table-one", "first", "--by", "truth")["all"][0] == "90"
    assert run("survival", "first", "--covariates", f"age,{BAD}", "--report", tmp_path / "cox.html")[
        "per"
    ].tolist() == ["unit", "SD"]
    run("survival", "first", "--by", BAD, "--strata", "status", "--report", tmp_path / "thirds.html")
    assert "stratified by status" in (tmp_path / "thirds.html").read_text()


@pytest.mark.slow
def test_a_reader_gets_a_genes_prognosis(new_store):
    with serving(new_store) as served, cleanclust.connect(served.address, token=served.token) as admin:
        values, clinical = cohort(0)
        admin.import_dataset("first", values, species="human", clinical=clinical)
        admin.import_dataset(
            "coded", values[:50], species="human", clinical=clinical.assign(event=clinical["event"] + 1)
        )
        with cleanclust.connect(served.address, token=admin.create_token("rita", role="reader")) as reader:
            found = reader.gene_prognosis(BAD)
            assert found.table["hazard_ratio"][0] > 1
            assert found.skipped["dataset"].tolist() == ["coded@1"]
            assert reader.gene_prognosis("nowhere").table.empty
            assert len(reader.table_one("first", by="truth")) > 1


@pytest.mark.slow
def test_cohorts_meet_by_gene_across_probes_and_species(new_lab, tmp_path):
    mice = [str(90000 + int(gene)) for gene in GENES]
    pairs = [(at, taxon, ids[at]) for at in range(2, 300) for taxon, ids in ((9606, GENES), (10090, mice))]
    (tmp_path / "homologene.data").write_text(
        "".join("{}\t{}\t{}\tG\t1\tNP_1\n".format(*row) for row in pairs)
    )
    new_lab.ingest_homologene(tmp_path / "homologene.data")
    for name, (values, clinical) in {"human": cohort(0), "plain": cohort(1)}.items():
        new_lab.import_dataset(name, values, species="human", clinical=clinical)
    new_lab.import_dataset("mouse", values.set_axis(mice)[::-1], species="mouse", clinical=clinical)
    # Each gene also has a dim probe of noise.
    arrays = pd.concat([values.iloc[::-1] - 20, values]).set_axis([f"p{at}_at" for at in range(600)])
    probes = pd.DataFrame({"probe": arrays.index, "entrez": np.tile(GENES, 2)})
    new_lab.import_dataset("arrays", arrays, species="human", clinical=clinical, probes=probes)

    for what in ({}, {"genes": [BAD, "1299"]}, {"sets": {"bad": SETS["set 40"]}, "permutations": 19}):
        expected = (
            new_lab.prognosis(["human", "plain"], **what).table["log_hr"].drop(GENES[:2], errors="ignore")
        )
        for other in ("mouse", "arrays"):
            found = new_lab.prognosis(["human", other], **what).table["log_hr"][expected.index]
            pd.testing.assert_series_equal(found, expected)
    rows = new_lab.prognosis(["arrays", "human"], genes=["p40_at", BAD]).cohorts["row"]
    assert rows.tolist() == ["p40_at", BAD, "p340_at", BAD]


def test_what_rests_on_one_sample_is_named_and_makes_no_claim(new_lab):
    rng, samples = np.random.default_rng(0), [f"s{number}" for number in range(60)]
    values = pd.DataFrame(rng.normal(8, 0.3, (200, 60)), GENES[:200], samples)
    values.iloc[:20, 7] += 6
    values.iloc[20:40] += rng.normal(size=60)
    values.iloc[100:, 9] = np.nan
    clinical = pd.DataFrame({"time": (np.arange(60) - 7) % 60 + 1.0, "event": 1}, samples)
    new_lab.import_dataset("muscle", values, species="human", clinical=clinical)
    new_lab.import_sets("two", {"lone": GENES[:20], "broad": GENES[20:40]}, species="human")
    scores = new_lab.clean(new_lab.cluster("muscle"), "two")
    labels = scores.modules.set_index("set_id")["label"]
    assert sorted(labels.index) == ["broad", "lone"]
    risk = new_lab.prognosis("muscle", sets=scores)
    for result in (scores, risk):
        assert result.noted("one_sample")["item"].tolist() == [f"{labels['lone']} by s7"]
        assert f": {labels['lone']} by s7" in result.notes[result.note_codes.index("one_sample")]
    # s7 is the first to die, which alone would make the ratio pass.
    assert risk.table.loc[labels["lone"], "p"] > 0.05
    assert "winsorised" in risk.methods()
    alone = new_lab.survival("muscle", covariates=GENES[0])
    assert alone.noted("one_sample")["item"].tolist() == [f"{GENES[0]} by s7"]
    assert alone.hazard_ratios["hazard_ratio"][0] < 1
    assert new_lab.overview("muscle").noted("incomplete_samples")["item"].tolist() == ["s9"]
