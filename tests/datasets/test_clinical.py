import numpy as np
import pandas as pd
import pytest

from cleanclust.errors import InvalidInput
from cleanclust_ingest.clinical.sample_join import join_clinical
from cleanclust_ingest.clinical.table import Clinical, patient_column, read_clinical
from cleanclust_ingest.expression.probes import probe_genes, read_probes
from cleanclust_ingest.tabular.tables import frame_table
from tests.datasets.saving import saved, workbook

SAMPLES = ["01005", "B-2", "NA"]
CLEAN = "sample\ttime\ter\nNA\t3.25\t-\n01005\t1.5\tNone\nB-2\tNA\t[Not Available]\n"
EXPECTED = pd.DataFrame(
    {"time": [1.5, np.nan, 3.25], "er": ["None", None, "-"]}, pd.Index(SAMPLES, name="sample")
)


def joined(folder, *texts, samples=SAMPLES, **options):
    tables = [read_clinical(saved(folder, text, f"c{n}.txt")) for n, text in enumerate(texts)]
    frame, notes = join_clinical(samples, tables, **options)
    return frame, {note.code: note.items for note in notes}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.removeprefix("sample\t"),
        CLEAN.replace("sample", "whatever"),
        CLEAN.replace("\t[Not Available]", "").replace("\tNA", "\tunknown"),
        "Follow-up of 2019\n\n" + CLEAN.replace("\t", " \t ").replace("\n", "\t\r\n"),
        "#Id\tTime\tER\n#STRING\tNUMBER\tSTRING\n#1\t1\t1\n" + CLEAN,
        CLEAN.replace("er\n", "er\nbarcode\tdays\ter_ihc\nCDE_ID:2003301\tCDE_ID:\tCDE_ID:2957359\n"),
        "time,er,id\n3.25,-,NA\n1.5,None,01005\n,,B-2\n",
        workbook([["sample", "time", "er"], ["NA", 3.25, "-"], ["01005", 1.5, "None"], ["B-2"]]),
        EXPECTED.iloc[::-1].to_parquet(),
    ],
    ids=range(11),
)
def test_every_form_joins_by_id(tmp_path, content):
    pd.testing.assert_frame_equal(joined(tmp_path, content)[0], EXPECTED)


@pytest.mark.parametrize("frame", [EXPECTED.iloc[::-1], EXPECTED.reset_index(), EXPECTED.rename_axis(None)])
def test_data_frames_join_by_id(frame):
    pd.testing.assert_frame_equal(join_clinical(SAMPLES, [Clinical(frame_table(frame, "f"))])[0], EXPECTED)


@pytest.mark.parametrize("first", ["other\t2\t-", "other\tNA\t-", "other\t>89\t-", "B-2\tlost\t-"])
def test_an_odd_first_row_is_no_header(tmp_path, first):
    text = f"sample\ttime\ter\n{first}\nNA\t3.25\t-\n01005\t1.5\tNone\n"
    assert float(joined(tmp_path, text)[0].loc["NA", "time"]) == 3.25


def test_what_did_not_join_is_noted(tmp_path):
    frame, notes = joined(tmp_path, CLEAN.replace("B-2", "other"))
    assert frame.loc["B-2"].isna().all()
    assert notes == {"samples_without_clinical": ("B-2",), "clinical_without_sample": ("other",)}


@pytest.mark.parametrize(
    ("text", "samples", "message"),
    [
        (CLEAN.replace("B-2", "B.2"), SAMPLES, "line 4, column 1: 'B.2' is 'B-2' .*make.names"),
        (CLEAN, ["X01005", "B.2"], "make.names"),
        ("Tumour\tFollow-up\tStains\n" + CLEAN, SAMPLES, "line 2.*second header row .*'time'"),
        ("\tOutcome\tOutcome\n" + CLEAN, SAMPLES, "line 2.*second header row"),
        (CLEAN.replace("er\n", "er\n\t(months)\t\n"), SAMPLES, "line 2.*second header row"),
        ("Who\tStain\nsample\ter\nB-2\tpos\n01005\tneg\n", SAMPLES, "line 2.*second header row"),
        (CLEAN.replace("01005", "1005"), SAMPLES, "leading zeros"),
        (CLEAN.replace("B-2", "b-2"), SAMPLES, "letter case"),
        (CLEAN + "NA\t9\t+\n", SAMPLES, "line 5, column 1: 'NA' is also on line 2"),
        (CLEAN, ["x", "y", "z"], "none of its ids"),
        ("time\tevent\n1\t0\n2\t1\n2\t1\n", ["1", "2", "3"], "clinical_by_position=True"),
        ("id\tt\tt\na\t1\t2\n", ["a"], "duplicate column names: 't'"),
        ("id\tdays\na\t1,200\nb\t56\n", ["a", "b"], "line 2, column 2: .*thousands"),
        ("id;days;size\na;56;1,5\nb;1.200;2\n", ["a", "b"], "line 3, column 2: .*thousands"),
        ("a\t1\tx\nb\t2\ty\n", ["a", "b"], "Put a header above it"),
        ("PATIENT_ID\tt\nP1\t1\n", ["P1-01"], "each patient's samples"),
        ("3 2 1\n# a b\n1 0 0\n", SAMPLES, "line 3: it is unclear"),
        ("3 2 1\n# a b\n0 1\n", SAMPLES, "declares 3 samples"),
        ("2 2 1\n# a b\n0 1\n", SAMPLES, "describes 2 samples and the expression table has 3"),
    ],
    ids=range(19),
)
def test_a_failed_join_names_the_cause(tmp_path, text, samples, message):
    with pytest.raises(InvalidInput, match=f"^c0.txt.*{message}"):
        joined(tmp_path, text, samples=samples)


def test_position_is_used_only_when_asked_and_never_over_ids(tmp_path):
    frame = joined(tmp_path, "time\tevent\n5\t0\n6\t1\n7\t1\n", by_position=True)[0]
    assert frame["time"].tolist() == [5, 6, 7]
    pd.testing.assert_frame_equal(joined(tmp_path, CLEAN, by_position=True)[0], EXPECTED)


@pytest.mark.parametrize("labels", ["0 1 0", "a b a", "1 2 1", "x y x", "0\t1\n0"])
def test_cls_labels(tmp_path, labels):
    assert joined(tmp_path, f"3 2 1\n# a b\n{labels}\n")[0]["class"].tolist() == ["a", "b", "a"]


def test_one_column_as_r_writes_it(tmp_path):
    frame = joined(tmp_path, '"group"\n"a" "x"\n"b" "y"\n"c" "x"\n', samples=list("abc"))[0]
    assert frame.to_dict("list") == {"group": ["x", "y", "x"]}


def test_continuous_cls(tmp_path):
    assert joined(tmp_path, "#numeric\n#dose\n1 2.5 4\n")[0]["dose"].tolist() == [1, 2.5, 4]


def test_patients_join_through_their_samples(tmp_path):
    patients, samples = "PATIENT_ID\tOS\n8\t1\n7\t2\n", "PATIENT_ID\tSAMPLE_ID\n7\ta\n8\tb\n7\tc\n"
    frame = joined(tmp_path, patients, samples, samples=["a", "b", "c"])[0]
    assert frame.to_dict("list") == {"PATIENT_ID": ["7", "8", "7"], "OS": [2, 1, 2]}
    assert patient_column(frame.columns) == "PATIENT_ID"


def test_barcodes_join_at_the_finest_level_that_both_have(tmp_path):
    samples = ["TCGA-ZZ-9001-01A-11R-Z000-07", "TCGA.ZZ.9001.11A", "TCGA-ZZ-9002-01"]
    xena = (
        "_PATIENT\tsampleID\ttype\nTCGA-ZZ-9001\tTCGA-ZZ-9001-01\ttumour\nTCGA-ZZ-9002\tTCGA-ZZ-9002-01B\tx\n"
    )
    frame = joined(tmp_path, xena, "id\tdays\ntcga-zz-9002\t2\ntcga-zz-9001\t1\n", samples=samples)[0]
    assert frame["type"].fillna("").tolist() == ["tumour", "", "x"]
    assert frame["days"].tolist() == [1, 1, 2]


def test_patients_join_under_any_name_and_their_repeated_rows_merge(tmp_path):
    sheet = "File\tProject ID\tCase ID\na\tP\tC3L-1\nb\tP\tC3L-2\n"
    rows = ["C3L-2\tP\t'--\tdrug", "C3L-2\tP\t7\tsurgery", "C3L-1\tP\t5\tdrug", "C3L-1\tP\t5\tnone"]
    cases = "\n".join(["cases.submitter_id\tproject_id\tdays\ttreatment", *rows])
    frame, notes = joined(tmp_path, cases, sheet, samples=["a", "b"])
    assert frame["days"].tolist() == [5, 7]
    assert notes["disagreeing_columns"] == ("treatment",)
    assert "treatment" not in frame


@pytest.mark.parametrize("top", ["Hybridization REF", "admin.batch\t7\t7\npatient.bcr_patient_barcode"])
def test_firehose_has_patients_in_columns(tmp_path, top):
    text = f"{top}\ttcga-zz-9001\ttcga-zz-9002\nvital_status\t1\t0\ndays_to_death\t30\tNA\n"
    frame = joined(tmp_path, text, samples=["TCGA-ZZ-9002-01A", "TCGA-ZZ-9001-01A"])[0]
    assert frame["vital_status"].tolist() == [0, 1]


def test_samples_in_columns_are_turned(tmp_path):
    assert joined(tmp_path, "field\ta\tb\ntime\t1\t2\n", samples=["b", "a"])[0]["time"].tolist() == [2, 1]


def test_words_among_numbers_are_kept_and_noted(tmp_path):
    frame, notes = joined(tmp_path, "id\tage\na\t50\nb\t>89\nc\t61\nd\t7\n", samples=list("abcd"))
    assert frame["age"].tolist() == ["50", ">89", "61", "7"]
    assert notes == {"mixed_columns": ("age ('>89' on line 3)",)}


@pytest.mark.parametrize(
    "text",
    [
        "p1\t7157\np2\t1\np2\t2\np3\t---\n",
        '"","affy_hg_u133a","entrezgene_id"\n"1","p1",7157\n"2","p2",1\n"3","p2",2\n"4","p3",NA\n',
        "probe\tentrez\np1\t7157\np2\t1,2\np3\t\n",
        "probe,entrez\np1,7157\np1,7157\np2,1 /// 2\np3,NA\n",
        "Gene Symbol\tGene Title\tProbe Set ID\tEntrez Gene\nTP53\tx\tp1\t7157\nA\ty\tp2\t1///2\n\tz\tp3\t\n",
        "#ID = id\nID\tgene_assignment\np1\tN // TP53 // t // 17p // 7157 /// M // TP53 // t // 17p // 7157\n"
        "p2\tN // A // t // 1p // 1 /// M // B // t // 1p // 2\np3\t---\n",
    ],
    ids=range(6),
)
def test_probe_tables_keep_every_gene_of_a_probe(tmp_path, text):
    assert probe_genes(read_probes(saved(tmp_path, text))) == {"p1": "7157", "p2": "1///2", "p3": ""}


def test_a_probes_symbol_is_preferred_to_bioconductors_genename(tmp_path):
    text = "PROBEID\tGENENAME\tSYMBOL\np1\tcatenin, beta 1\tCTNNB1\n"
    assert probe_genes(read_probes(saved(tmp_path, text))) == {"p1": "CTNNB1"}


def test_a_probes_entrez_id_is_not_split_at_its_thousands(tmp_path):
    text = "probe\tentrez\np1\t780\np2\t221,222\n"
    with pytest.raises(InvalidInput, match="line 3, column 2: '221,222' could be"):
        probe_genes(read_probes(saved(tmp_path, text)))
    assert probe_genes(read_probes(saved(tmp_path, text + "p3\t7157\n")))["p2"] == "221///222"
