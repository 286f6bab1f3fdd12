"""Lists and sets of genes as people hold them, against the whole human annotation."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from cleanclust import InvalidInput, LimitExceeded, NotApplicable
from tests.annotation_files import saved, tabbed
from tests.servers import run_cli

THREE = ["AURKB", "BUB1", "TTK"]
LINES = "AURKB\nBUB1\nTTK\n"
MOUSE = ["Trp53", "Mdm2", "Cdkn1a", "Ccng1", "Bbc3", "Sesn2", "Gadd45a", "Bax"]
DE_TABLE = ",baseMean,log2FoldChange,padj\n" + "".join(f"{gene},120,1.5,0.001\n" for gene in THREE)


@pytest.fixture
def lab(human_lab):
    return human_lab


@pytest.fixture
def read(lab, tmp_path):
    def read(content, **options):
        (path := tmp_path / "genes.txt").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return lab.read_genes(path, **options)

    return read


def enrich(lab, genes, **options):
    return lab.enrich(genes, "go:cc", **{"background": "genome"} | options)


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("genes.txt", text)
    return packed.getvalue()


def test_a_list_may_be_saved_as_any_table_may(read, lab, tmp_path):
    frame = pd.DataFrame({"gene": THREE})
    for content in [
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode()),
        zipped(LINES),
        frame.to_parquet(),
        f"Gène\r\n{LINES}".encode("cp1252"),
        "AURKB, BUB1 TTK",
        "# mitosis\n'AURKB',\n\n# and, later, these\n'BUB1',\n'TTK'",
        '"","x"\n"1","AURKB"\n"2","BUB1"\n"3","TTK"\n',
        '"x"\n"1" "AURKB"\n"2" "BUB1"\n"3" "TTK"\n',
        pd.Series(THREE).to_csv(),
    ]:
        assert read(content) == THREE, content
    assert read("TP53 (7157)\nTTK (7272)\nPGR (5241)\n") == ["TP53 (7157)", "TTK (7272)", "PGR (5241)"]
    frame.to_excel(tmp_path / "genes.xlsx", index=False)
    assert lab.map_ids(str(tmp_path / "genes.xlsx"))["symbol"].tolist() == THREE


def test_a_heading_is_not_a_gene(read, lab, tmp_path):
    for heading in ["ID", "V1", "up", "x", "0", "1", "set", "rank", "Gene symbol", "hgnc_symbol"]:
        assert read(f"{heading}\n{LINES}") == THREE, heading
    for gene in ["SET", "VEGF", "HER2", "p53", "7157", "NOVEL1", "HLA.DRA"]:
        assert read(f"{gene}\n{LINES}") == [gene, *THREE]
    assert read(str(THREE)) == THREE
    assert read("Bax\nMdm2\nCdkn1a\n")[0] == "Bax"
    with pytest.raises(InvalidInput, match=r"'ALL' could be a heading.*`header`"):
        read(f"ALL\n{LINES}")
    assert read(f"ID\n{LINES}", header=False) == ["ID", *THREE]
    assert read(f"SET\n{LINES}", header=True) == THREE
    found = enrich(lab, saved(tmp_path, "genes.txt", f"ID\n{LINES}"))
    assert found.lists["tested"].tolist() == [3] and "'ID'" in found.notes[0]


def test_a_table_needs_its_column_named(read):
    with pytest.raises(InvalidInput, match=r"`id_column`.*number: 1 \('AURKB'"):
        read(DE_TABLE)
    assert read(DE_TABLE, id_column=1) == read(f"Gene{DE_TABLE}", id_column="gene") == THREE
    assert read(DE_TABLE[1:].replace(",", "\t"), id_column=1) == THREE
    with pytest.raises(InvalidInput, match="not the Entrez ids of the genes beside them"):
        read(DE_TABLE, id_column="baseMean")
    assert read(DE_TABLE, id_column="baseMean", entrez=True) == ["120"] * 3
    with pytest.raises(InvalidInput, match="no column is called 'symbol'"):
        read(DE_TABLE, id_column="symbol")


def test_a_comma_in_an_entrez_id_never_gives_another_gene(read):
    for content in (
        'entrez\n"7,157"\n"2,099"\n',
        "entrez\n7,157\n672\n2,099\n5,241\n",
        "entrez\n7,157\n2,099\n",
    ):
        with pytest.raises(InvalidInput, match=r"comma|more than one column|cells where"):
            read(content)


def test_an_empty_or_huge_file_is_refused(read):
    with pytest.raises(InvalidInput, match="saved whole"):
        read("# nothing\n")
    with pytest.raises(LimitExceeded):
        read(gzip.compress(b"A" * (65 << 20), 1))


def test_the_commands_take_files_and_name_what_is_lost(human_store, lab, tmp_path):
    table = saved(tmp_path, "results.csv", f"{DE_TABLE}HLA.DRA,1,1,1\nNOVEL1,1,1,1\n")
    options = ["--sets", "go:cc", "--background", table, "--set-size", 1, "--max-q", 1, "--id-column", 1]
    done = run_cli("enrich", "-", *options, "--store", human_store, input="ID\nHLA.DRA\nTTK\nTP53\n")
    assert "for 2 genes" in done.stderr and "Not tested: 'TP53'" in done.stderr


def test_cluster_and_clean_take_files_too(human_store, lab, tmp_path):
    symbols = lab.set_genes("go", "GO:0005819")["symbol"][:40]
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 6)), symbols, list("abcdef"))
    lab.import_dataset("listed", values, species="human")
    values[:25].to_csv(chosen := tmp_path / "chosen.csv")
    values.to_csv(every := tmp_path / "every.csv")
    options = ["--genes", chosen, "--background", every, "--id-column", "symbol", "--table", "genes"]
    done = run_cli(
        "clean", "listed", "--sets", "go:cc", "--permutations", 0, *options, "--store", human_store
    )
    assert {line.split("\t")[0] for line in done.stdout.splitlines()[1:]} == set(symbols[:25])


def test_values_beside_an_index_of_genes_are_not_genes(lab):
    genes = (
        lab.map_ids(["CRYGD", "CRYGS", "CRYM", "CRYZ", "CS", "MAPK14"]).set_index("id")["gene_id"].astype(int)
    )
    for index in (genes.index, genes.to_numpy(str), pd.Index(genes, name="entrez")):
        with pytest.raises(InvalidInput, match="Series' index"):
            enrich(lab, pd.Series(range(1, 7), index))
    counts = pd.Series([12, 13, 14, 15, 16, 18], genes.index)  # all of them Entrez ids
    for call in (lab.map_ids, lambda ids: lab.import_sets("counts", {"a": ids}, species="human")):
        with pytest.raises(InvalidInput, match="Series' index"):
            call(counts)
    assert enrich(lab, genes).table["p"].equals(enrich(lab, genes.index).table["p"])
    assert enrich(lab, counts, entrez=True).lists["tested"].tolist() == [6]


def test_ranks_and_row_numbers_are_not_genes(lab):
    rows = np.random.default_rng(0).choice(20_000, 200, replace=False)
    for options in ({"genes": range(1, 301)}, {"genes": rows}, {"genes": THREE, "background": range(20_000)}):
        with pytest.raises(InvalidInput, match=r"row numbers.*`entrez`"):
            enrich(lab, **options)
    assert enrich(lab, rows, entrez=True).lists["tested"][0] > 50


def test_another_species_list_is_not_tested_as_human(lab):
    for genes in (MOUSE, ["tp53", "mdm2", "cdkn1a", "gadd45aa", "baxa"]):
        with pytest.raises(InvalidInput, match=r"not spelled as human genes.*`species`"):
            enrich(lab, genes)
    assert "Mdm2" in enrich(lab, MOUSE, species="human").noted("ids_other_spelling")["item"].tolist()
    assert enrich(lab, [gene.lower() for gene in THREE]).lists["tested"].tolist() == [3]
    with pytest.raises(NotApplicable, match=r"'ENSMUSG00000059552'.*another species"):
        enrich(lab, ["ENSMUSG00000059552"])


def test_reactomes_gmt_has_its_ids_second(lab, tmp_path):
    rows = [
        ("Spindle control", "R-HSA-9990001", "BUB1", "TTK"),
        ("Apoptosis", "R-HSA-9990002", "TP53", "ATM"),
    ]
    path = saved(tmp_path, "sets.gmt", tabbed(*rows))
    for id_column, labels in ((None, ["set_id", "name"]), (1, ["name", "set_id"])):
        lab.import_sets("reactome", path, species="human", id_column=id_column)
        assert lab.search_sets("", "reactome")[labels].to_numpy().tolist() == [
            [id, name] for name, id, *_ in rows
        ]


def test_a_gmts_links_reach_the_table(lab, tmp_path):
    url = 'https://example.org/?a=1&b="2"'
    lab.import_sets("linked", saved(tmp_path, "a.gmt", tabbed(("<b>", url, *THREE))), species="human")
    found = lab.enrich(THREE, "linked", background="genome", set_size=(1, None))
    assert found.table["url"].tolist() == [url]


def test_a_term_is_found_by_its_alternative_id(lab):
    assert set(lab.set_genes("go", "GO:0007067")["set_id"]) == {"GO:0000278"}


@pytest.mark.parametrize("lists", [30, pytest.param(1000, marks=pytest.mark.slow)])
def test_random_lists_keep_the_error_rates(lab, lists):
    rng = np.random.default_rng(0)
    genes = lab.set_genes("go", "GO:0005575")["gene_id"].to_numpy(object)
    with_any, small_p = [], []
    for size in (20, 200, 2000):
        drawn = [rng.choice(genes, size, replace=False) for _ in range(lists)]
        table = lab.enrich_many(drawn, "go:bp", background=genes, max_q=0.05).table
        with_any.append(table["list"].nunique() / lists)
        every = lab.enrich_many(drawn[: lists // 15], "go:bp", background=genes, max_q=1).table
        small_p.append((every["p"] <= 0.05).mean())
    print(f"lists with a q under 0.05: {with_any}; p at most 0.05: {small_p}")
    assert np.mean(with_any) <= 0.05 and 0 < max(small_p) <= 0.06
