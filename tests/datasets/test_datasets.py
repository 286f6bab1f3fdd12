import gzip
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cleanclust
from cleanclust.errors import InvalidInput, LimitExceeded, NotFound
from tests.servers import run_cli

TABLE = "gene\ta\t01005\tc\nTP53\t1.5\t2\t3\nNA\t4\tNA\t6.25\n"
VALUES = pd.DataFrame(
    {"a": [1.5, 4], "01005": [2, np.nan], "c": [3, 6.25]}, pd.Index(["TP53", "NA"], name="id")
)
AGES = pd.DataFrame({"age": [70.0, 50, 60]}, pd.Index(["c", "a", "01005"], name="sample"))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("datasets") / "lab.duckdb"


@pytest.fixture(scope="module")
def lab(store):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLEANCLUST_LIMITS_ROWS", "1000")
        patch.setenv("CLEANCLUST_LIMITS_MEMORY_BYTES", "30000000")
        lab = cleanclust.connect(store)
    with lab:
        yield lab


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_a_frame_with_two_header_rows_is_refused(lab):
    def doubled(frame):
        return pd.concat({"visit 1": frame}, axis=1)

    with pytest.raises(InvalidInput, match=r"^expression: .*several levels"):
        lab.import_dataset("levels", doubled(VALUES), species="human")
    with pytest.raises(InvalidInput, match=r"^clinical: .*several levels"):
        lab.import_dataset("levels", VALUES, species="human", clinical=doubled(AGES))


def test_a_file_and_a_frame_of_equal_content_are_one_version(lab, write):
    first = lab.import_dataset(
        "same", write("t.tsv", TABLE), species="human", clinical=write("c.csv", AGES.to_csv())
    )
    pd.testing.assert_frame_equal(first.expression, VALUES)
    pd.testing.assert_frame_equal(first.clinical, AGES.loc[VALUES.columns].rename_axis("sample"))
    assert repr(first) == "<Dataset same@1 (human): 2 rows x 3 samples, 1 clinical fields>"
    assert lab.import_dataset("same", VALUES, species=9606, clinical=AGES, transform="none").label == "same@1"
    assert lab.import_dataset("same", VALUES + 1, species="human", clinical=AGES).label == "same@2"
    pd.testing.assert_frame_equal(lab.dataset("same@1").expression, VALUES)


def test_clinical_fields_added_later_make_a_new_version(lab):
    bare = lab.import_dataset("later", VALUES, species="human")
    assert bare.clinical.shape == (3, 0)
    assert lab.add_clinical("later", AGES).label == lab.add_clinical("later", AGES).label == "later@2"
    grades = pd.DataFrame({"sample": ["c", "a"], "grade": ["high", "low"]})
    both = lab.add_clinical("later", grades)
    assert both.clinical.loc["c"].to_dict() == {"age": 70, "grade": "high"}
    assert both.noted("samples_without_clinical")["item"].tolist() == ["01005"]
    pd.testing.assert_frame_equal(both.expression, VALUES)
    assert list(lab.add_clinical("later", grades, replace=True).clinical) == ["grade"]


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_array])
def test_anndata_objects(lab, matrix):
    data = SimpleNamespace(
        X=matrix(np.array([[0, 255], [3, 1023], [7, 0]], np.float32)),
        obs=pd.DataFrame({"group": pd.Categorical(["x", "y", "x"])}, ["s1", "s2", "s3"]),
        var=pd.DataFrame({"entrez": [7157, 672], "mean": [0.5, 1.5]}, ["p53", "brca"]),
    )
    made = lab.import_dataset("anndata", data, species="human", transform="log2")
    assert made.expression.T.to_dict("list") == {"p53": [0, 2, 3], "brca": [8, 10, 0]}
    assert made.clinical["group"].to_dict() == {"s1": "x", "s2": "y", "s3": "x"}
    assert made.genes["gene_id"].tolist() == ["7157", "672"]


def test_row_numbers_are_not_taken_for_genes(lab, write):
    genes = "".join(f"10116\t{number}\tG{number}" + "\t-" * 13 + "\n" for number in range(1, 100, 2))
    lab.ingest_genes(write("gene_info", genes))
    table = pd.DataFrame(np.ones((40, 2)), columns=["a", "b"])
    assert lab.import_dataset("counted", table, species="rat").genes["gene_id"].isna().all()
    entrez = lab.import_dataset("counted", table.set_axis(np.arange(1, 80, 2)), species="rat")
    assert entrez.genes["symbol"].iloc[-1] == "G79"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (gzip.compress(TABLE.encode())[:-12], {}, "t.tsv: .*truncated"),
        (TABLE.replace("6.25", "high"), {}, "t.tsv, line 3, column 4: 'high' is not a number"),
        (TABLE.replace("6.25", "625"), {}, "do not look logged"),
        (TABLE, {"transform": "log10"}, "transform: .*log2_cpm.*log10"),
        (TABLE, {"clinical": AGES.rename("X{}".format)}, "make.names"),
        (TABLE, {"clinical": "no such file"}, "clinical: no such file cannot be read"),
        (TABLE, {"probes": pd.DataFrame({"probe": ["1_at"], "entrez": [1]})}, "this dataset's platform"),
    ],
    ids=range(7),
)
def test_bad_input_leaves_the_store_as_it_was(lab, write, content, options, message):
    before = lab.datasets()
    with pytest.raises(InvalidInput, match=message):
        lab.import_dataset("bad", write("t.tsv", content), species="human", **options)
    pd.testing.assert_frame_equal(lab.datasets(), before)


def test_an_unknown_name_lists_the_known_ones(lab):
    lab.import_dataset("known", VALUES, species="human")
    with pytest.raises(NotFound, match=r"'unknown'.*'known'"):
        lab.add_clinical("unknown", AGES)


def test_a_table_past_the_limit_is_refused(lab, write):
    with pytest.raises(LimitExceeded, match="`rows` of 1,000"):
        lab.import_dataset("long", write("t.tsv", TABLE + "g\t1\t2\t3\n" * 1000), species="human")


def test_the_commands(lab, store, write):
    file = write("t.csv", "sample,TP53,ESR1,MYC\nb,1023,0,1\na,3,7,1\n")
    arguments = ["--store", store, "import", "typed", file, "--species", "human", "--transform", "log2"]
    refused = run_cli(*arguments, check=False)
    assert refused.returncode == 1 and "--transpose" in refused.stderr
    assert "typed@1 (human): 3 rows x 2 samples" in run_cli(*arguments, "--transpose").stderr
    assert lab.dataset("typed").expression["b"].tolist() == [10, 0, 1]
    doses = write("c.txt", "dose\n1.5\n2.5\n")
    run_cli("--store", store, "add-clinical", "typed", doses, "--clinical-by-position")
    assert run_cli("--store", store, "dataset", "typed").stdout == "sample\tdose\nb\t1.5\na\t2.5\n"


def test_a_wide_clinical_table_is_held_to_the_memory_limit(lab, write):
    wide = pd.DataFrame(np.ones((1000, 800), np.int32)).rename("s{}".format)
    for clinical in (wide, write("wide.csv", wide.to_csv()), write("wide.parquet", wide.to_parquet())):
        with pytest.raises(LimitExceeded, match="memory_bytes"):
            lab.import_dataset("wide", VALUES, species="human", clinical=clinical)
