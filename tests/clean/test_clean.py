"""CLEAN through the client."""

import time

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

import cleanclust
from tests import small_lab
from tests.clean.plain_clean import plain_clean, tree_clusters
from tests.redundancy import plain_representatives
from tests.servers import run_cli
from tests.shared import shared

GENES = [f"g{number}" for number in range(240)]
OTHERS = [f"other{number}" for number in range(100)]
RNG = np.random.default_rng(0)
# Six groups of 40 genes that move together. Each of the first three has a set of its own.
VALUES = pd.DataFrame(
    np.repeat(RNG.normal(size=(6, 12)), 40, axis=0) + RNG.normal(size=(240, 12)) / 2,
    GENES,
    list("abcdefghijkl"),
)
SETS = {f"planted{group}": GENES[40 * group :][:25] + OTHERS[:5] for group in range(3)} | {
    f"random{number}": RNG.choice(GENES[:220] + OTHERS, 30, replace=False).tolist() for number in range(20)
}
FEW = {"last": GENES[200:230]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("clean") / "lab.duckdb"


@pytest.fixture(scope="module")
def lab(store):
    with cleanclust.connect(store) as lab:
        lab.import_dataset("small", VALUES, species="human")
        lab.import_sets("many", SETS, species="human")
        lab.import_sets("few", FEW, species="human")
        yield lab


@pytest.fixture(scope="module")
def tree(lab):
    return lab.cluster("small")


def test_terms_have_representatives_among_those_of_their_cluster(lab):
    tree = small_lab.fill(lab, "overlapping")
    lab.import_sets("shifted", small_lab.gene_sets(2), species="human")
    scores = lab.clean(tree, ["overlapping", "shifted"], permutations=0)
    counts = scores.read("terms")["node"].value_counts()
    each = {node: scores.terms(node) for node in counts.index[:: len(counts) // 8]}
    every = scores.all_terms
    assert 0 < (every["representative"] == every["set_id"]).mean() < 1
    for node, terms in each.items():
        assert terms["representative"].tolist() == plain_representatives(terms)
        assert terms["representative"].tolist() == every.query("node == @node")["representative"].tolist()
        assert terms.equals(scores.terms(node))


def assert_plain(scores, clusters, genes, background, set_size=(10, 1000), max_q=0.1, whole=False):
    clean, cwclean, terms, modules = plain_clean(clusters, genes, SETS, background, set_size, max_q, whole)
    np.testing.assert_allclose(scores.genes[["clean_many", "cwclean_many"]].T, [clean, cwclean], atol=1e-8)
    listed = set(scores.nodes.query("collection == 'many' and module")["node"])
    assert listed <= modules if scores.parameters["permutations"] else listed == modules
    assert sorted(scores.modules["node"]) == sorted(set(scores.nodes.query("module")["node"]))
    found = scores.all_terms.query("collection == 'many'").set_index(["node", "set_id"])["q"].to_dict()
    expected = {(node, name): q for node in terms for name, q in terms[node].items()}
    assert found == pytest.approx(expected, rel=1e-8, abs=0)


def sized(z, least, most):
    return {node: leaves for node, leaves in enumerate(tree_clusters(z)) if least <= len(leaves) <= most}


def test_the_scores_are_those_of_the_r_package(lab):
    expected = pd.read_csv(
        shared("reference/unc10k.scores.tsv.gz"), sep="\t", dtype={"gene": str}, index_col=0
    )
    for name in ("go", "kegg", "cg"):
        lab.import_sets(name, shared(f"annotation/{name}.gmt.gz"), species="human")
    lab.import_dataset("unc10k", shared("reference/unc10k.expression.tsv.gz"), species="human")
    scores = lab.clean(lab.cluster("unc10k"), sets=["go", "kegg", "cg"], permutations=0)

    genes = scores.genes.loc[expected.index]
    np.testing.assert_allclose(genes[expected.columns], expected, rtol=0, atol=1e-8)
    np.testing.assert_allclose(genes["cwclean"], expected.filter(regex="^cwclean").max(axis=1), atol=1e-8)
    assert scores.summary["clusters"] == 2_057
    assert scores.universes["sets"].tolist() == [6_745, 310, 303]
    assert scores.universes["universe"].tolist() == [9_473, 4_429, 7_546]
    assert "clean_q" not in genes


def test_planted_sets_come_back_as_modules(lab, tree):
    scores = lab.clean(tree, sets=["many", "few"])
    assert_plain(scores, sized(tree.linkage, 10, 1000), tree.ids, GENES)
    assert set(scores.modules["set_id"][:4]) == {"planted0", "planted1", "planted2", "last"}
    assert scores.modules["score"].is_monotonic_decreasing
    assert (scores.genes["clean_q"][GENES[:25]] <= 0.05).mean() > 0.9
    assert (scores.genes["clean_p"][GENES[230:]] == 1).all()
    assert scores.genes["clean"].equals(scores.genes[["clean_many", "clean_few"]].max(axis=1))
    assert scores.universes["universe"]["few"] == 240
    assert scores.inputs == [tree.id, "many@1", "few@1", "small@1"]
    assert scores.clustering.id == tree.id
    assert "240 genes of small@1 by many, few" in repr(scores)

    module = scores.modules.query("set_id == 'planted1'").iloc[0]
    best, under = scores.terms(module["node"]).iloc[0], scores.cluster(module["node"])
    assert set(under.index) == set(module["genes"]) and len(under) == module["size"]
    assert set(best["genes"]) == set(under.index) & set(SETS["planted1"])
    assert (best["overlap"], best["size"], best["q"]) == (len(best["genes"]), 25, pytest.approx(module["q"]))
    universe = set().union(*SETS.values()) & set(GENES)
    assert best["fold"] == pytest.approx(
        best["overlap"] / len(universe & set(under.index)) * len(universe) / 25
    )
    with pytest.raises(cleanclust.NotFound, match="node: 3 was not scored"):
        scores.terms(3)


def test_a_module_is_listed_once_with_its_core_and_label(lab, tree):
    lab.import_sets("part", {"few of them": GENES[120:127]}, species="human")
    lab.import_sets("again", SETS, species="human")
    groups = lab.import_clustering("small", labels=pd.Series(np.arange(240) // 40, GENES))
    scores = lab.clean(groups, ["many", "again", "part"], set_size=(5, 100))
    modules = scores.modules.set_index("set_id")
    assert sorted(modules.index) == ["few of them", "planted0", "planted1", "planted2"]
    assert scores.summary["modules"] == 4 and (modules["module_q"] <= 0.05).all()
    for module in modules.itertuples():
        rows = tree.matrix.loc[module.genes].T
        assert module.core == rows.corrwith(rows.mean(axis=1)).nlargest(10).index.tolist()
        assert module.correlation == pytest.approx((rows.corr().to_numpy().sum() - 40) / (40 * 39))
    first = modules["core"].str[:3].str.join(", ")
    assert modules["label"]["planted0"] == f"planted0 ({first['planted0']})"
    assert modules["label"]["few of them"] == f"{first['few of them']} (few of them)"


def test_modules_of_chance_are_not_listed(lab, tree):
    lab.import_sets("chance", {name: SETS[name] for name in SETS if "random" in name}, species="human")
    untested = lab.clean(tree, "chance", max_q=0.9, permutations=0).modules
    assert len(untested) > 3 and "module_q" not in untested
    assert lab.clean(tree, "chance", max_q=0.9).modules.empty


@pytest.mark.parametrize("samples", [4, 6])
def test_a_small_experiment_finds_the_genes_that_respond(lab, samples):
    values = np.random.default_rng(0).normal(size=(240, samples))
    values[:30, : samples // 2] += 8
    lab.import_dataset("tiny", pd.DataFrame(values, GENES, list("abcdef")[:samples]), species="human")
    scores = lab.clean(lab.cluster("tiny"), "many")
    assert scores.modules["set_id"].tolist() == ["planted0"]
    assert set(scores.genes.query("clean_q <= 0.05").index) == set(GENES[:25])


def test_the_command_clusters_with_the_options_that_it_shares(lab, store):
    options = ["--method=kmeans", "-k6", "--seed=7", "--filter=copa", "--unmapped=keep", "--top=200"]
    said = run_cli("clean", "small", "--sets=many", f"--store={store}", *options).stderr
    tree = lab.cluster("small", method="kmeans", k=6, seed=7, filter="copa", unmapped="keep", top=200)
    assert tree.id in said and lab.clean(tree, "many", seed=7).id in said


def test_the_baseline_is_of_the_sets_that_were_scored(lab):
    lab.import_sets("changing", SETS, species="human")
    results = [lab.clean(lab.cluster("small", method=m), "changing", max_q=0.5) for m in ("average", "ward")]
    before = lab.compare(results).pairs
    lab.import_sets("changing", FEW, species="human")
    assert lab.compare(results, reuse=False).pairs.equals(before)
    assert before["baseline_odds_ratio"].between(0.5, 4).all()


def test_limits_background_and_universe_can_be_set(lab, tree):
    limits = {"cluster_size": (3, None), "set_size": (5, 29), "max_q": 1, "universe": "background"}
    scores = lab.clean(tree, "many", background=OTHERS[2:] + GENES[10:], permutations=0, **limits)
    assert_plain(scores, sized(tree.linkage, 3, 240), tree.ids, GENES + OTHERS[2:], (5, 29), 1, True)
    assert set(scores.noted("background_widened")["item"]) == set(GENES[:10])
    assert scores.parameters["cluster_size"] == [3, None]


def test_a_dataset_serves_as_background(lab):
    some = lab.cluster("small", genes=GENES[:120])
    scores = lab.clean(some, "many", background="small", permutations=0)
    assert_plain(scores, sized(some.linkage, 10, 1000), some.ids, GENES)


def test_a_partitions_groups_are_its_clusters(lab):
    labels = pd.Series(np.repeat(list("zyxwvu"), 40), GENES).where(np.arange(240) < 235, "tiny")
    scores = lab.clean(lab.import_clustering("small", labels=labels), "many")
    groups = {group: frozenset(range(40 * group, min(40 * group + 40, 235))) for group in range(6)}
    assert_plain(scores, groups, GENES, GENES)
    assert scores.terms(1)["set_id"][0] == "planted1"
    assert scores.noted("leaves_unclustered")["item"].tolist() == GENES[235:]


def test_several_leaves_of_one_gene_count_once(lab):
    genes = [GENES[row // 3 * 3] if row < 120 else GENES[row] for row in range(230)] + [None] * 10
    probes = pd.DataFrame({"probe": [f"p{row}" for row in range(240)], "gene": genes})
    lab.import_dataset("probes", VALUES.set_axis(probes["probe"]), species="human", probes=probes.dropna())
    z = linkage(VALUES, "average")
    scores = lab.clean(lab.import_clustering("probes", linkage=z), "many", set_size=(5, 100))
    assert_plain(scores, sized(z, 10, 1000), genes, set(genes) - {None}, (5, 100))
    assert scores.noted()["code"].value_counts()[["leaves_repeated", "leaves_unmapped"]].tolist() == [80, 10]


def test_the_same_request_has_the_same_answer(lab, tree):
    first = lab.clean(tree, "many", seed=3, max_q=0.9)
    assert lab.clean(tree.id, ["many@1"], seed=3, max_q=0.9, cluster_size=(10, 1000)).id == first.id
    again = lab.clean(tree, "many", seed=3, max_q=0.9, reuse=False)
    assert again.id != first.id and again.genes.equals(first.genes)
    assert not lab.clean(tree, "many", seed=4, max_q=0.9).genes.equals(first.genes)


def test_nothing_enriched_is_a_result_too(lab, tree):
    scores = lab.clean(tree, "many", max_q=1e-200)
    assert scores.modules.empty and scores.all_terms.empty
    assert scores.terms(scores.nodes["node"][0]).empty
    assert not scores.genes["clean"].any() and (scores.genes["cwclean_q"] == 1).all()


def test_permutations_can_be_cancelled(lab, tree):
    job = lab.clean(tree, "many", permutations=100_000, max_q=1, wait=False)
    while not job.progress[0].startswith("Permuting") and not job.done():
        time.sleep(0.01)
    job.cancel()
    with pytest.raises(cleanclust.Cancelled):
        job.result()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"sets": "gone"}, cleanclust.NotFound, "called 'gone'.*'few'"),
        ({"sets": []}, cleanclust.InvalidInput, "sets: is required"),
        ({"sets": ["many", "many@1"]}, cleanclust.InvalidInput, "'many' is there twice"),
        ({"sets": "numbers"}, cleanclust.NotApplicable, "None of the genes is in any set of numbers@1.*'g0'"),
        ({"sets": "q"}, cleanclust.InvalidInput, "two columns called 'clean_q'"),
        ({"permutations": 19}, cleanclust.InvalidInput, "permutations: should be 0, or at least 20"),
        ({"permutations": 10**9}, cleanclust.LimitExceeded, "permutations"),
        ({"max_q": 0}, cleanclust.InvalidInput, "max_q: should be above 0"),
        ({"set_size": (500, 600)}, cleanclust.NotApplicable, "No set of many@1 has 500 to 600 genes"),
        ({"set_size": (20, 10)}, cleanclust.InvalidInput, "set_size: should be the least and then the most"),
        ({"cluster_size": 10}, cleanclust.InvalidInput, r"cluster_size: should be \(least, most\)"),
        ({"cluster_size": (241, None)}, cleanclust.NotApplicable, "No cluster has 241 or more leaves"),
        ({"universe": "all"}, cleanclust.InvalidInput, "annotated or background"),
        ({"background": "genome"}, cleanclust.NotApplicable, "needs the human gene table"),
        ({"background": OTHERS}, cleanclust.NotApplicable, "holds none of the clustered genes"),
        ({"background": []}, cleanclust.InvalidInput, "the list is empty"),
        ({"clustering": "small"}, cleanclust.InvalidInput, "'small' is a dataset"),
    ],
)
def test_a_bad_request_gets_one_error_and_stores_nothing(lab, tree, options, error, words):
    if options.get("sets") in ("numbers", "q"):
        lab.import_sets(options["sets"], {"one": list(range(1, 30))}, species="human")
    before = len(lab.results())
    with pytest.raises(error, match=words):
        lab.clean(**{"clustering": tree, "sets": "many"} | options)
    assert len(lab.results()) == before
