import gzip

import numpy as np
import pandas as pd
import pytest

from cleanclust.errors import InvalidInput
from cleanclust_ingest.expression import matrix_body
from cleanclust_ingest.expression.table import frame_expression, read_expression
from tests.datasets.saving import saved, workbook

CLEAN = "gene\tS1\t01005\tS-3\nTP53\t1.5\t-2.25\t3\nNA\t0.125\tNA\t12.5\nnan\t4.1\t5.2\t6.3\n"
FRAME = pd.DataFrame(
    [[1.5, -2.25, 3], [0.125, np.nan, 12.5], [4.1, 5.2, 6.3]], ["TP53", "NA", "nan"], ["S1", "01005", "S-3"]
)
ROWS = [line.split("\t") for line in CLEAN.splitlines()]


def each_row(change):
    return "".join("\t".join(change(number, row)) + "\n" for number, row in enumerate(ROWS))


def with_columns(*columns):
    return each_row(lambda n, row: [row[0], *(column[n] for column in columns), *row[1:]])


def assert_is_frame(read):
    assert (read.ids, read.samples) == (list(FRAME.index), list(FRAME.columns))
    np.testing.assert_array_equal(read.values, FRAME.to_numpy())


def notes(read):
    return {note.code: note.items for note in read.notes}


FORMS = {
    "clean": CLEAN,
    "csv": CLEAN.replace("\t", ","),
    "csv with spaces": CLEAN.replace("\t", " , "),
    "decimal commas": CLEAN.replace(".", ","),
    "semicolons": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted decimal commas": each_row(lambda n, row: [f'"{c}"' for c in row])
    .replace("\t", ",")
    .replace(".", ","),
    "short header": CLEAN.removeprefix("gene\t"),
    "write.table": each_row(lambda n, r: [f'"{r[0]}"', *r[1:]] if n else [f'"{c}"' for c in r[1:]]).replace(
        "\t", " "
    ),
    "write.csv": CLEAN.replace("gene", '""').replace("\t", ","),
    "row numbers": each_row(lambda n, row: [str(n or ""), *row]),
    "titles": "My study\nlog2 values, batch 3\n" + CLEAN,
    "padded title": "My study\t\t\t\n\t\t\t\n" + CLEAN,
    "export details": "Exported by\tme\nDate\t2020-01-01\n\n" + CLEAN,
    "group row": "\ttumour\t\tnormal\n" + CLEAN,
    "comments": "# made by a pipeline\n" + CLEAN + "# end\n",
    "commented header": "#" + CLEAN,
    "doubled line ends": CLEAN.removeprefix("gene").replace("\n", "\r\r\n"),
    "empty rows": CLEAN.replace("\nNA", "\n\n\t\t\t\n  \nNA") + "\t\t\t\n",
    "empty columns": each_row(lambda n, row: ["", row[0], "", row[1], "", *row[2:], ""]),
    "trailing tabs in rows": each_row(lambda n, row: row + [""] * bool(n)),
    "stray spaces": each_row(lambda n, row: [f" {cell}\N{NO-BREAK SPACE}" for cell in row]),
    "exponents": CLEAN.replace("1.5", "+15E-1").replace("-2.25", "\N{MINUS SIGN}2.25"),
    "full-width digits": CLEAN.replace("5.2", "\uff15\uff0e\uff12"),
    "ids last": each_row(lambda n, row: [*row[1:], row[0]]),
    "a p-value first": each_row(lambda n, row: ["0.25" if n else "FDR", *row[1:], row[0]]),
    "annotation": with_columns(["what", "a kinase", "", "a ligase"], ["Entrez", "7157", "12", ""]),
    "annotation last": each_row(lambda n, row: [*row, ["remark", "seen 2", "no", "no"][n]]),
    "featureCounts": '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a"\n'
    + with_columns(
        ["Chr", "1;1", "2", "X"],
        ["Start", "1;9", "5", "7"],
        ["End", "4;12", "8", "9"],
        ["Strand", "+;+", "-", "+"],
        ["Length", "8", "4", "3"],
    ),
    "row of dashes": CLEAN.replace("\nTP53", "\n\t-\t-\t-\nTP53"),
    "cdt": with_columns(["NAME", "", "", ""], ["GWEIGHT", "1", "1", "1"]).replace(
        "\nTP53", "\nEWEIGHT\t\t\t1\t1\t1\nTP53"
    ),
    "htseq": CLEAN + "__no_feature\t9\t9\t9\n",
    "gct": "#1.2\n3\t3\n" + with_columns(["Description", "1", "2", "3"]),
    "xlsx": workbook(
        [["Study"], ROWS[0], *([name, *row.fillna("NA")] for name, row in FRAME.astype(object).iterrows())]
    ),
    "parquet": FRAME.to_parquet(),
    "parquet without index": gzip.compress(FRAME.reset_index(names="gene").to_parquet(index=False)),
    **{
        f"missing as {cell!r}": CLEAN.replace("\tNA", f"\t{cell}")
        for cell in ["", "NaN", "n/a", "#N/A", "null", ".", "-", "None"]
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(tmp_path, form):
    assert_is_frame(read_expression(saved(tmp_path, FORMS[form])))


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.reset_index(names="symbol"),
        FRAME.astype("Float64"),
        FRAME.reset_index(names="gene").set_axis([0, 4, 7]),
        FRAME.astype(str),
        FRAME.assign(Entrez_Gene_Id=[7157, np.nan, 3], note="a word"),
        FRAME.assign(entrez=[1, 2, 3]).set_index("entrez", append=True),
    ],
)
def test_data_frames_give_the_clean_table(frame):
    assert_is_frame(frame_expression(frame, "frame"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("5.2", "high"), "line 4, column 3: 'high' is not a number"),
        (CLEAN.replace("5.2", "10\N{SUPERSCRIPT TWO}"), "line 4, column 3: '10.' is not a number"),
        (CLEAN.replace("5.2", "#DIV/0!"), "line 4, column 3: '#DIV/0!'"),
        (workbook([["gene", "a"], ["x", 1], ["y", "#DIV/0!"]]), "line 3, column 2: '#DIV/0!'"),
        (CLEAN.replace("5.2", "-Inf"), "line 4, column 3: '-Inf' is infinite"),
        (CLEAN.replace("5.2", "5,200"), "line 4, column 3: the comma in '5,200'"),
        ("gene\ta\tb\nx\t1,200\t56\ny\t7\t13,405\n", "line 2, column 2: .*thousands"),
        ("gene\ta\tb\nx\t1.5 ng\t56\ny\t7 ng\t13\n", "line 2, column 2: '1.5 ng'"),
        (CLEAN.replace("S-3", "S1"), "line 1, column 4: duplicate sample names: 'S1'"),
        (CLEAN.replace("01005", ""), "line 1, column 3: this column has values but no name"),
        (CLEAN[:-5], "line 4: the row has 3 cells where the header has 4"),
        (CLEAN.replace("12.5", "12.5\t7"), "line 3: the row has 5 cells"),
        (CLEAN + "Total\t1\t2\t3\n", "line 5: the last row, 'Total'"),
        (CLEAN.partition("\n")[2], "line 1: this line holds values"),
        ("ENSG00000000003\t12\t40\nENSG00000000005\t0\t7\n", "line 1: this line holds values"),
        (each_row(lambda n, row: row[1:]), "line 1: the first column holds values"),
        ("gene\ta\tlogFC\n\t1.5\t2\n\t2.5\t1\n", "line 1, column 1: the column of ids is empty"),
        (CLEAN.partition("\n")[0], "no rows"),
        ("gene\ta\tb\nx\tNA\t\n", "no values"),
        ("<html>\n<body>\n</html>", "no column holds numbers"),
        ("", "empty"),
        (
            "#1.2\n4\t3\n" + with_columns(["Description", "", "", ""]),
            "line 2: the file declares 4 rows but holds 3",
        ),
        ("!Series_title\tx\n!series_matrix_table_begin\n" + CLEAN, "ends before its table does"),
        ("!Series_title\tx\n!series_matrix_table_begin\nID_REF\tGSM1\n!series_matrix_table_end", "RNA-seq"),
        (FRAME.to_parquet()[:-20], "Parquet file is truncated"),
    ],
    ids=range(25),
)
def test_bad_files_name_the_cause_and_the_place(tmp_path, text, message):
    with pytest.raises(InvalidInput, match=f"^table.txt.*{message}"):
        read_expression(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (FRAME.replace(5.2, np.inf), "row 'nan', column '01005': 'inf' is infinite"),
        (FRAME.astype(object).replace(12.5, "high"), "row 'NA', column 'S-3': 'high' is not a number"),
        (FRAME.set_axis(["a", "b", "a"], axis=1), "duplicate sample names: 'a'"),
        (FRAME.iloc[:0], "no rows"),
    ],
)
def test_bad_frames_name_the_cause(frame, message):
    with pytest.raises(InvalidInput, match=message):
        frame_expression(frame, "frame")


@pytest.mark.parametrize("cells", ["1,234.5\t2.5", "1.234,5\t2,5", "1\N{NO-BREAK SPACE}234,5\t2,5"])
def test_thousands_separators_that_leave_no_doubt(tmp_path, cells):
    assert read_expression(saved(tmp_path, f"gene\ta\tb\nx\t{cells}\n")).values.tolist() == [[1234.5, 2.5]]


@pytest.fixture(params=[False, True], ids=["arrow", "compiled"], autouse=True)
def both_parsers(request, monkeypatch):
    """The compiled parser otherwise starts only well into a large table."""
    monkeypatch.setattr(matrix_body, "_is_worth_compiling", lambda cells: request.param)


def test_numbers_are_rounded_exactly_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix_body, "_BLOCK_CHARACTERS", 1 << 16)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 40)) * 10.0 ** rng.integers(-30, 30, (3000, 40))
    values[::2] = [rng.normal(size=40).round(row % 18) for row in range(1500)]
    values[rng.random(values.shape) < 0.05] = np.nan
    text = pd.DataFrame(values).add_prefix("s").rename("g{}".format).to_csv(na_rep="NA")
    np.testing.assert_array_equal(read_expression(saved(tmp_path, text)).values, values)
    with pytest.raises(InvalidInput, match="line 3002, column 41: 'x'"):
        read_expression(saved(tmp_path, text + "last" + ",1" * 39 + ",x\n"))


@pytest.mark.parametrize(
    "text",
    [
        "sample\tg1\tg2\tg3\na\t1\t2\t3\nb\t4\t5\t6\n",
        "\tTP53\tESR1\tGAPDH\na\t1\t2\t3\nb\t4\t5\t6\n",
        "id\tx\ty\tz\nGSM1\t1\t2\t3\nGSM2\t4\t5\t6\n",
    ],
)
def test_samples_in_rows_are_refused_with_the_option_that_reads_them(tmp_path, text):
    file = saved(tmp_path, text)
    with pytest.raises(InvalidInput, match=r"samples in rows.*transpose=True"):
        read_expression(file)
    assert read_expression(file, transpose=True).values.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert read_expression(file, transpose=False).values.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("samples", [["TP53", "KRAS", "PTEN"], ["Start", "GC", "End"], ["0.5", "1.5", "2.5"]])
def test_samples_may_have_misleading_names(tmp_path, samples):
    text = "\t".join(["gene", *samples]) + "\n7157\t1.5\t2.5\t3.5\n"
    assert read_expression(saved(tmp_path, text)).samples == samples


def test_words_beside_samples_in_rows_become_clinical_fields(tmp_path):
    read = read_expression(saved(tmp_path, "sample,tissue,g,g\na,liver,1,2\nb,lung,3,4\n"), transpose=True)
    assert (read.ids, read.samples, read.clinical.column(1)) == (["g", "g#2"], ["a", "b"], ["liver", "lung"])


def test_repeated_and_missing_ids_keep_their_rows(tmp_path):
    rows = [
        "Hugo_Symbol\tEntrez_Gene_Id\ts",
        "A\t1\t1",
        "A\t0\t2",
        "A#2\t\t3",
        "\t7157\t4",
        "\t\t5",
        "A\t9\t6",
    ]
    read = read_expression(saved(tmp_path, "\n".join(rows)))
    assert read.ids == ["A", "A#3", "A#2", "7157", "row 5", "A#4"]
    assert read.genes == ["1", "A", "A#2", "7157", "", "9"]
    assert notes(read)["repeated_ids"] == ("A#3", "A#4")


@pytest.mark.parametrize(
    ("heading", "ids", "are_genes"),
    [("gene", range(7150, 7160), True), ("ID_REF", range(7150, 7160), False)],
)
def test_probe_numbers_are_not_entrez_ids(tmp_path, heading, ids, are_genes):
    read = read_expression(saved(tmp_path, f"{heading}\ta\tb\n" + "".join(f"{i}\t1.5\t2\n" for i in ids)))
    assert read.genes == (read.ids if are_genes else [""] * 10)


def test_a_symbol_is_preferred_to_bioconductors_genename(tmp_path):
    text = "PROBEID\tGENENAME\tSYMBOL\ta\tb\np1\ttumor protein p53\tTP53\t1.5\t2\n"
    assert read_expression(saved(tmp_path, text)).genes == ["TP53"]


def test_a_column_of_ids_is_no_sample_whatever_its_name(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(8, 2, (30, 3))).add_prefix("s").rename("g{}".format)
    frame.insert(0, "LL", np.arange(30) * 97 + 5)
    read = read_expression(saved(tmp_path, frame.to_csv()))
    assert (read.samples, notes(read)["annotation_columns"]) == (["s0", "s1", "s2"], ("LL",))


def test_a_sample_without_values_is_left_out_and_noted(tmp_path):
    read = read_expression(saved(tmp_path, with_columns(["failed", "NA", "NA", ""])))
    assert_is_frame(read)
    assert notes(read) == {"empty_samples": ("failed",)}


def test_geo_characteristics_follow_their_names_not_their_lines(tmp_path):
    text = (
        '!Series_title\t"x"\n!Sample_geo_accession\t"GSM1"\t"GSM2"\n'
        '!Sample_characteristics_ch1\t"age: 61"\t"event (1: death): 1"\n'
        '!Sample_characteristics_ch1\t"event (1: death): 0"\t""\n'
        '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n"a"\t1\t2\n!series_matrix_table_end\n'
    )
    table = read_expression(saved(tmp_path, text)).clinical
    assert table.header == ["sample", "age", "event (1: death)"]
    assert [row.cells for row in table.rows] == [["GSM1", "61", "0"], ["GSM2", "", "1"]]


@pytest.mark.parametrize(
    "names",
    [
        ["S1.Detection Pval", "Detection Pval", "S1.BEAD_STDERR"],
        ["Average", "SD", "Total", "a_vs_b.p-value"],
        ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val", "B"],
        ["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"],
        ["logFC", "logCPM", "F", "PValue", "FDR"],
    ],
)
def test_statistics_beside_the_samples_are_not_samples(names):
    read = frame_expression(FRAME.assign(**dict.fromkeys(names, 0.25)), "x")
    assert_is_frame(read)
    assert list(notes(read)["annotation_columns"]) == names


def test_samples_may_have_the_short_names_of_statistics():
    frame = FRAME.set_axis(["SD", "B", "EXP_VAL1"], axis=1).assign(logFC=0.5)
    assert frame_expression(frame, "x").samples == ["SD", "B", "EXP_VAL1"]


def test_a_level_of_the_index_is_not_a_sample():
    assert_is_frame(frame_expression(FRAME.assign(cluster=[1, 2, 1]).set_index("cluster", append=True), "x"))


def test_outcomes_beside_genes_in_columns_are_clinical():
    read = frame_expression(FRAME.T.assign(time=[3.5, np.nan, 12], event=[1, 0, 1]), "x", transpose=True)
    assert_is_frame(read)
    assert (read.clinical.column(1), read.clinical.column(2)) == (["3.5", "", "12"], ["1", "0", "1"])
    assert list(notes(read)["clinical_columns"]) == ["time", "event"]


@pytest.mark.parametrize("order", [["gene", "sample", "value"], ["sample", "gene", "value"]])
def test_a_long_table_is_refused(order):
    long = FRAME.set_axis(["a", "b", "c"], axis=1).reset_index(names="gene").melt("gene", var_name="sample")
    with pytest.raises(InvalidInput, match="a row for each gene in each sample"):
        frame_expression(long[order], "x")


def test_numbers_under_a_heading_for_ids_are_sample_names(tmp_path):
    read = read_expression(saved(tmp_path, "gene\t2.1\t1.1\t1.2\nTP53\t1.5\t2.5\t3\nESR1\t4\t5.5\t6\n"))
    assert read.samples == ["2.1", "1.1", "1.2"]
