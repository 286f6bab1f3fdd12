"""Other people's files give the values counted from them, and run through an analysis."""

import numpy as np
import pandas as pd
import pytest

from cleanclust.errors import InvalidInput
from tests.shared import shared


def expression(name):
    return shared(f"formats/expression/{name}")


def clinical(name):
    return shared(f"formats/clinical/{name}")


def imported(lab, file, **options):
    return lab.import_dataset("real table", file, species="human", **options)


def assert_clusters(lab, dataset):
    tree = lab.cluster(dataset, top=200)
    assert len(tree.linkage) == len(tree.ids) - 1 >= 5
    assert np.isfinite(tree.linkage).all()
    assert set(tree.ids) <= set(dataset.expression.index)


@pytest.mark.parametrize(
    ("name", "shape", "missing", "first_row", "first_value"),
    [
        ("Leukemia_hgu95av2.gct.gz", (12_564, 48), 0, "AFFX-MurIL2_at", -161.8),
        ("test_p100.gct", (96, 96), 1, "10011_DYRK_Y321_IYQY[+80]IQSR", 0.918157217057044),
        ("GSE42872_series_matrix.txt.gz", (33_297, 6), 0, "7892501", 7.24559),
        ("GSE14520-GPL571_series_matrix.txt.gz", (22_268, 43), 0, "1007_s_at", 6.471),
        ("GDS507.soft.gz", (22_645, 17), 0, "200000_s_at", 4254),
        ("data_expression_median.txt", (6, 526), 0, "CREB3L1", 1.4345),
        ("GSE2034.normalized.expression.txt.gz", (300, 286), 0, "1007_s_at", 10.65626945),
    ],
)
def test_expression_files(lab, name, shape, missing, first_row, first_value):
    dataset = imported(lab, expression(name), transform="none")
    values = dataset.expression
    assert (values.shape, values.isna().sum().sum()) == (shape, missing)
    assert (values.index[0], values.iloc[0, 0]) == (first_row, first_value)
    assert_clusters(lab, dataset)


def test_unlogged_gct_with_its_classes(lab):
    file = expression("Leukemia_hgu95av2.gct.gz")
    with pytest.raises(InvalidInput, match="floor"):
        imported(lab, file, transform="log2")
    dataset = imported(lab, file, transform="log2", floor=20, clinical=clinical("Leukemia.cls"))
    assert dataset.expression.to_numpy().min() == np.log2(21)
    assert dataset.expression.to_numpy().max() == np.log2(56_702)
    assert dataset.clinical["class"].tolist() == [name[:3] for name in dataset.expression.columns]


def test_gct_annotation(lab):
    dataset = imported(lab, expression("test_p100.gct"))
    assert (dataset.clinical.shape, dataset.genes["gene_id"].iloc[0]) == ((96, 19), "1859")


def test_geo_series(lab):
    tissues = imported(lab, expression("GSE14520-GPL571_series_matrix.txt.gz")).clinical["Tissue"]
    assert sorted(tissues.value_counts()) == [1, 1, 19, 22]
    assert imported(lab, expression("GSE42872_series_matrix.txt.gz")).genes["gene_id"].isna().all()


def test_geo_dataset_with_its_platform(lab):
    dataset = imported(
        lab, expression("GDS507.soft.gz"), probes=expression("GPL97.annot.gz"), transform="quantile"
    )
    assert dataset.clinical.nunique().to_dict() == {"disease state": 2, "individual": 10}
    genes = dataset.genes
    assert genes["how"].value_counts().to_dict() == {
        "as written": 12_425,
        "blank probe": 9_466,
        "ambiguous": 754,
    }
    assert (genes["gene_id"].nunique(), genes.loc["200000_s_at", "gene_id"]) == (8_411, "10594")


def test_outcomes_without_ids_join_only_by_position(lab):
    files = expression("GSE2034.normalized.expression.txt.gz"), clinical("GSE2034-RFS-clinical-outcome.txt")
    with pytest.raises(InvalidInput, match="clinical_by_position=True"):
        imported(lab, files[0], clinical=files[1])
    dataset = imported(lab, files[0], clinical=files[1], clinical_by_position=True)
    assert dataset.clinical["RFS_time"].agg(["min", "max"]).tolist() == [1.92, 168.6]
    assert counted(lab, dataset, "RFS_time", "RFS") == (286, 107)


def counted(lab, dataset, time, event):
    """The patients and events of a survival analysis."""
    fit = lab.survival(lab.subtypes(dataset, count=5, k=2, method="ward"), time=time, event=event)
    assert 0 < fit.logrank_p <= 1
    return tuple(fit.groups[["samples", "events"]].sum())


def random_values(samples):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(8, len(samples))), list("abcdefgh"), samples)


def test_cbioportal_patients_count_once(lab):
    files = [clinical("data_clinical_patients.txt"), clinical("data_clinical_samples.txt")]
    assert (
        imported(lab, expression("data_expression_median.txt"), clinical=files).clinical["PATIENT_ID"].count()
        == 526
    )
    samples = pd.read_table(files[1], comment="#")["SAMPLE_ID"].tolist()
    dataset = imported(lab, random_values(samples), clinical=files)
    assert dataset.clinical["SUBTYPE"].value_counts().tolist() == [235, 131, 80, 58, 2]
    patients = dataset.clinical.drop_duplicates("PATIENT_ID")
    assert (len(dataset.clinical), len(patients), (patients["OS_MONTHS"] == 0).sum()) == (845, 841, 59)
    assert len(patients.dropna(subset=["DFS_STATUS", "DFS_MONTHS"])) == 717
    assert counted(lab, dataset, "OS_MONTHS", "OS_STATUS") == (808, 87)


def test_a_whole_tcga_patient_table(lab):
    file = clinical("paad_data_clinical_patient.txt")
    dataset = imported(
        lab, random_values(pd.read_table(file, skiprows=4)["PATIENT_ID"].tolist()), clinical=file
    )
    assert dataset.clinical.shape == (185, 73)
    assert counted(lab, dataset, "OS_MONTHS", "OS_STATUS") == (185, 100)
    assert counted(lab, dataset, "DFS_MONTHS", "DFS_STATUS") == (141, 84)


@pytest.mark.parametrize(
    ("name", "probes", "shape", "missing", "with_gene", "outcomes"),
    [
        ("unc", None, (15_528, 124), 0, 15_528, (124, 35)),
        ("duke", None, (8_659, 158), 0, 8_659, (158, 50)),
        ("scanb", None, (10_000, 400), 0, 10_000, (400, 48)),
        ("vantveer", "vantveer", (24_481, 78), 36_458, 9_733, (78, 34)),
        ("all", "hgu95av2", (12_625, 128), 0, 10_862, (88, 64)),
    ],
)
def test_cohorts(lab, name, probes, shape, missing, with_gene, outcomes):
    dataset = imported(
        lab,
        shared(f"cohorts/{name}.expression.tsv.gz"),
        clinical=shared(f"cohorts/{name}.clinical.tsv"),
        probes=probes and shared(f"cohorts/{probes}.probes.tsv.gz"),
    )
    assert (dataset.expression.shape, dataset.summary["missing"]) == (shape, missing)
    assert dataset.genes["gene_id"].count() == with_gene
    assert_clusters(lab, dataset)
    assert counted(lab, dataset, "time", "event") == outcomes


@pytest.mark.parametrize("species", ["human", "mouse"])
def test_tissue_panels_share_one_sample_table(lab, species):
    file, samples = (
        shared(f"cohorts/encode_{species}.expression.tsv.gz"),
        shared("cohorts/encode.samples.tsv"),
    )
    dataset = lab.import_dataset("tissues", file, species=species, clinical=samples)
    assert (dataset.expression.shape, set(dataset.clinical["species"])) == ((10_309, 13), {species})
    assert len(dataset.noted("clinical_without_sample")) == 13
    assert_clusters(lab, dataset)


def test_numeric_probes_stay_unmapped_under_any_heading(human_lab):
    values = imported(human_lab, expression("GSE42872_series_matrix.txt.gz")).expression
    renamed = imported(human_lab, values.rename_axis("gene"))
    assert renamed.genes["gene_id"].isna().all()
    assert any("probe table" in note for note in renamed.notes)


def test_a_treeview_table(lab):
    values = imported(lab, shared("formats/treeview/spellman.cdt")).expression
    assert (values.shape, values.isna().sum().sum(), values.loc["YKR091W"].iloc[0]) == ((97, 60), 404, 0.1)
