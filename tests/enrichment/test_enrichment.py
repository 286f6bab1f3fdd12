"""List enrichment through the client, on the demo's data."""

import gzip
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, hypergeom

import cleanclust
from cleanclust import demo
from tests.redundancy import plain_representatives

MITOSIS = [
    "BUB1",
    "CCNB1",
    "CDC20",
    "CENPE",
    "AURKB",
    "CENPF",
    "TTK",
    "MAD2L1",
    "KIF2C",
    "NEK2",
    "ESR1",
    "GATA3",
]
COLUMNS = [
    "collection",
    "set_id",
    "name",
    "overlap",
    "size",
    "fold",
    "p",
    "q",
    "score",
    "genes",
    "representative",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with cleanclust.connect(tmp_path_factory.mktemp("enrich") / "lab.duckdb") as lab:
        demo.load(lab)
        yield lab


@pytest.fixture(scope="module")
def gene_ids(lab):
    """The gene of each of the dataset's rows that has one."""
    return lab.map_ids(lab.dataset("unc").expression.index).set_index("id")["gene_id"].dropna()


def test_every_eligible_set_gets_scipys_p_and_q(lab, gene_ids):
    found = lab.enrich(MITOSIS, sets=["go"], background="unc", max_q=1)
    table = found.table.set_index("set_id")
    assert found.table.columns.tolist() == COLUMNS and table["q"].is_monotonic_increasing
    assert sorted(found.inputs) == ["genes@1", "go@1", "unc@1"]

    pairs = lab.gene_sets("go").query("gene_id in @gene_ids.values")
    sizes = pairs.groupby("set_id").size().loc[lambda size: size >= 10]
    overlaps = pairs["gene_id"].isin(gene_ids[MITOSIS]).groupby(pairs["set_id"]).sum()[sizes.index]
    p = hypergeom.sf(overlaps - 1, gene_ids.nunique(), sizes, len(MITOSIS))
    assert sorted(table.index) == sorted(sizes.index)
    expected = np.column_stack([overlaps, sizes, p, false_discovery_control(p)])
    np.testing.assert_allclose(table.loc[sizes.index, ["overlap", "size", "p", "q"]], expected, rtol=1e-9)
    assert table["genes"].map(len).equals(table["overlap"])
    assert table["genes"]["GO:0007059"] == MITOSIS[:10]
    assert lab.enrich(MITOSIS, "go", background="unc").table.equals(found.table.query("q < 0.1"))


def test_p_is_that_of_goatools(lab, gene_ids, tmp_path):
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    (obo := tmp_path / "go.obo").write_bytes(gzip.decompress((demo.DATA / "go-basic.obo.gz").read_bytes()))
    rows = pd.read_csv(demo.DATA / "gene2go.gz", sep="\t", dtype=str)
    background = list(dict.fromkeys([*gene_ids[MITOSIS], *gene_ids[:300]]))
    study = GOEnrichmentStudy(
        background,
        rows[rows["GeneID"].isin(background)].groupby("GeneID")["GO_ID"].agg(set).to_dict(),
        GODag(str(obo), {"relationship"}, prt=None),
        relationships={"part_of"},
        methods=["bonferroni"],
        alternative="greater",
        log=None,
    )
    expected = {one.GO: one.p_uncorrected for one in study.run_study(background[:30], prt=None)}
    table = lab.enrich(background[:30], "go", background=background, set_size=(1, None), max_q=1).table
    assert dict(zip(table["set_id"], table["p"], strict=True)) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_set_queried_with_itself_has_a_finite_score(lab):
    lab.import_sets("itself", {"all": list(range(1, 501))}, species="mouse")
    row = lab.enrich(range(1, 501), "itself", background=np.arange(1.0, 20_001)).table.iloc[0]
    assert row["score"] == pytest.approx(math.log10(math.comb(20_000, 500)), rel=1e-12)


def test_ids_of_any_kind_give_one_answer_and_losses_are_listed(lab, gene_ids):
    plain = lab.enrich(MITOSIS, "go", background="unc").table.drop(columns="genes")
    mixed = [*map(int, gene_ids[MITOSIS[:6]]), *map(str.lower, MITOSIS[5:]), "nonsense", 999_999_999, None]
    found = lab.enrich(mixed, "go", background=lab.dataset("unc").expression.index, species="human")
    assert found.table.drop(columns="genes").equals(plain)
    assert found.lists.to_dict("records") == [{"given": 16, "tested": 12}]
    noted = found.noted().groupby("code")["item"].agg(list)
    assert noted["genes_repeated"] == ["cenpf"]
    assert noted["ids_unmapped"] == ["nonsense", ""]
    assert noted["outside_background"] == ["999999999"]


def test_a_list_may_name_the_datasets_probes_even_where_they_look_like_entrez_ids(lab, gene_ids):
    probes = pd.Series(np.roll(gene_ids.unique(), 7), gene_ids.unique())
    values = pd.DataFrame(
        np.random.default_rng(0).normal(size=(len(probes), 3)), probes.to_numpy(), list("abc")
    )
    table = pd.DataFrame({"probe": probes.to_numpy(), "gene": probes.index})
    lab.import_dataset("probes", values, species="human", probes=table)
    found = lab.enrich(probes[gene_ids[MITOSIS]], "go", background="probes").table
    by_symbol = lab.enrich(MITOSIS, "go", background="unc").table
    assert found["p"].equals(by_symbol["p"])
    assert found["symbols"].map(list).equals(by_symbol["genes"].map(list))


def broad_sets(table, gene_ids):
    return set(table["set_id"][table["size"] > max(1_000, gene_ids.nunique() / 4)])


def test_a_very_broad_set_does_not_stand_for_specific_ones(lab, gene_ids):
    every = lab.enrich(gene_ids.index, ["go:bp"], background="unc", max_q=1).table
    widest = every.loc[every["size"].idxmax(), "genes"]
    table = lab.enrich([*widest[::4], *MITOSIS], ["go:bp"], background="unc", max_q=0.9).table
    broad = broad_sets(table, gene_ids)
    assert table["set_id"][0] in broad and len(table) > len(broad)
    assert not table["representative"][~table["set_id"].isin(broad)].isin(broad).any()


def test_a_set_is_represented_by_the_first_that_holds_half_of_its_genes(lab, gene_ids):
    found = lab.enrich([*MITOSIS, *gene_ids.index[:60]], ["go:bp", "go:cc"], background="unc", max_q=0.9)
    table = found.table
    assert table["representative"].tolist() == plain_representatives(table, broad=broad_sets(table, gene_ids))
    leaders = table[(table["representative"] == table["set_id"]) & (table["q"] <= 0.1)]
    assert 2 < len(leaders) < (table["q"] <= 0.1).sum() / 4
    drawn = [" ".join(label.get_text().split()) for label in found.plot(top=3).axes[0].get_yticklabels()]
    assert drawn == leaders["name"].head(3).tolist()


def test_each_collection_is_adjusted_on_its_own(lab):
    both = lab.enrich(MITOSIS, ["go:bp", "go:cc"], background="genome").table
    alone = lab.enrich(MITOSIS, "go:cc", background="genome").table
    assert both["score"].is_monotonic_decreasing
    assert both.query("collection == 'go:cc'").reset_index(drop=True).equals(alone)


def test_many_lists_give_what_each_gives_alone(lab, gene_ids):
    rng = np.random.default_rng(0)
    lists = {f"list {n}": [*MITOSIS, *rng.choice(gene_ids.index, 200)] for n in range(100)} | {"lost": ["x"]}
    found = lab.enrich_many(lists, "go", background="unc", max_q=0.5)
    assert found.table.columns.tolist() == ["list", *COLUMNS]
    assert found.lists["list"].tolist() == list(lists)
    assert found.noted("lists_untested")["item"].tolist() == ["lost"]
    for name in ("list 0", "list 99"):
        rows = found.table[found.table["list"] == name].drop(columns="list").reset_index(drop=True)
        assert len(rows) and rows.equals(lab.enrich(lists[name], "go", background="unc", max_q=0.5).table)


def test_a_reply_larger_than_a_message_arrives_whole(lab, gene_ids):
    table = lab.enrich(gene_ids.index, ["go", "go:bp"], background="unc", max_q=1).table
    assert table["genes"].map(len).equals(table["size"]) and (table["p"] == 1).all()


def test_an_older_release_can_be_asked_for(lab):
    lab.import_sets("mine", {"mitosis": MITOSIS[:10]}, species="human")
    lab.import_sets("mine", {"mitosis": MITOSIS}, species="human")
    new, old = (lab.enrich(MITOSIS, name, background="unc") for name in ("mine", "mine@1"))
    assert (new.table["overlap"][0], old.table["overlap"][0]) == (12, 10)
    assert "mine@2" in repr(new) and "mine@1" in repr(old)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"background": None}, cleanclust.InvalidInput, "background: is required"),
        ({"background": "gone"}, cleanclust.NotFound, "No dataset is called 'gone'"),
        ({"background": ["x", "y"]}, cleanclust.NotApplicable, "No id could be mapped"),
        ({"background": MITOSIS[:5]}, cleanclust.NotApplicable, "No set of go@1 has 10 or more genes"),
        (
            {"genes": ["1007_s_at"]},
            cleanclust.NotApplicable,
            "None of the ids .'1007_s_at'. is a gene of the",
        ),
        ({"genes": []}, cleanclust.InvalidInput, "nothing to test"),
        ({"genes": pd.DataFrame({"a": MITOSIS})}, cleanclust.InvalidInput, "genes: should be a list"),
        ({"max_q": 5}, cleanclust.InvalidInput, "max_q: should be above 0 and at most 1"),
        ({"species": "mouse"}, cleanclust.Error, "mouse"),
        ({"cutoff": 1}, cleanclust.InvalidInput, "cutoff: this call has no such option"),
    ],
)
def test_a_bad_request_gets_one_error(lab, options, error, words):
    with pytest.raises(error, match=words):
        lab.enrich(**{"genes": MITOSIS, "sets": "go", "background": "unc"} | options)


def test_one_list_is_not_taken_for_many(lab):
    with pytest.raises(cleanclust.InvalidInput, match="For one list, use enrich"):
        lab.enrich_many(MITOSIS, "go", background="unc")
