"""Whole releases of GO, against the counts of goatools and the sets of Bioconductor."""

import pytest

import cleanclust
from tests.shared import shared

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with cleanclust.connect(tmp_path_factory.mktemp("go") / "lab.duckdb") as lab:
        lab.ingest_genes(shared("annotation/gene_info.gz"))
        yield lab


def test_human(lab):
    files = shared("annotation/go-basic.obo.gz"), shared("annotation/gene2go.gz")
    lab.ingest_go(*files)
    pairs = lab.gene_sets("go")
    assert (pairs["set_id"].nunique(), len(pairs)) == (22_694, 1_864_845)
    assert (pairs["set_id"] == "GO:0007049").sum() == 1_242
    assert sum(len(lab.search_sets(sets=f"go:{part}")) for part in ("bp", "mf", "cc")) == 22_694

    summary = lab.ingest_go(*files, regulates=True).summary
    assert (summary["sets"], summary["pairs"]) == (22_963, 2_114_381)
    assert len(lab.set_genes("go", "GO:0007049")) == 1_823


@pytest.mark.slow
def test_with_regulates_every_set_is_bioconductors(lab):
    files = shared("annotation/go-basic.obo.gz"), shared("annotation/gene2go.gz")
    lab.ingest_go(*files, regulates=True, name="regulated")
    lab.import_sets("bioconductor", shared("annotation/go.gmt.gz"), species="human")
    assert set(lab.changes("regulated", "bioconductor")["change"]) <= {"renamed"}


def test_yeast_annotations_newer_than_the_ontology(lab):
    files = shared("formats/go/gene_ontology.1_2.obo.gz"), shared("formats/go/yeast.background.gaf.zip")
    release = lab.ingest_go(*files, species="yeast", name="newer")
    assert {"unknown_terms", "obsolete_terms"} <= set(release.noted()["code"])
    assert release.summary["genes"] == 6_024


def test_mouse_genes_against_human_hallmarks(lab):
    lab.import_sets("hallmark", shared("formats/gene-sets/h.all.v7.0.symbols.gmt"), species="human")
    lab.ingest_genes(shared("formats/genes/Mus_musculus.gene_info.gz"))
    lab.ingest_homologene(shared("formats/homologene/homologene_build68_cols1-4.tsv.gz"))
    assert lab.orthologs(["7157"], source="human", target="mouse")["target"].tolist() == ["22059"]
    assert len(lab.orthologs(source="human", target="mouse", one_to_one=True)) == 16_482

    targets = ["Trp53", "Cdkn1a", "Mdm2", "Bax", "Sesn1", "Ccng1", "Zmat3", "Ddb2"]
    found = lab.enrich(targets, sets=["hallmark"], background="genome", species="mouse")
    assert found.table["set_id"].iloc[0] == "HALLMARK_P53_PATHWAY"
    assert any("with no mouse ortholog" in note for note in found.notes)
