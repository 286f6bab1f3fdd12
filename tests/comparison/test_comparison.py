"""Comparing CLEAN results, on made-up cohorts with planted modules."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import cleanclust
from cleanclust.errors import InvalidInput, NotApplicable, NotFound
from tests.servers import run_cli

GENES = np.arange(1000, 1300)
TISSUES = np.repeat(["liver", "lung", "brain", "heart"], 4)
PATTERNS = np.random.default_rng(0).normal(size=(4, 4)).repeat(4, axis=1)
# Four modules of 25 genes follow the tissues. The last 3 genes of each are not in its set.
SETS = {f"module {m}": GENES[25 * m : 25 * m + 22] for m in range(4)}
UNANNOTATED = {str(gene): f"module {m}" for m in range(4) for gene in GENES[25 * m + 22 : 25 * m + 25]}


def cohort(seed, ids=GENES):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(300, 16))
    values[:100] = 0.15 * values[:100] + PATTERNS.repeat(25, axis=0)
    values = values * rng.uniform(0.5, 2, size=(300, 1)) + rng.normal(size=(300, 1))
    samples = [f"s{column}" for column in range(16)]
    clinical = pd.DataFrame({"tissue": TISSUES, "site": "one"}, pd.Index(samples, name="sample"))
    table = pd.DataFrame(values, pd.Index(ids.astype(str), name="gene"), samples)
    return table.iloc[rng.permutation(300)], clinical


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("comparison")


@pytest.fixture(scope="module")
def lab(folder):
    with cleanclust.connect(folder / "lab.duckdb") as lab:
        lab.import_sets("planted", SETS, species="human")
        for name, species, (values, clinical) in [
            ("first", "human", cohort(1)),
            ("second", "human", cohort(2, np.where(GENES < 1280, GENES, GENES + 100))),
            ("mouse", "mouse", cohort(3, GENES + 5000)),
        ]:
            lab.import_dataset(name, values, species=species, clinical=clinical)
        # Gene 1299 has two mouse paralogs, and 1298 has no ortholog.
        rows = [(g, 9606, g) for g in GENES] + [(min(g + (g == 1298), 1299), 10090, g + 5000) for g in GENES]
        (folder / "homologene.data").write_text(
            "".join(f"{a}\t{b}\t{c}\tG{c}\t1\tNP_1\n" for a, b, c in rows)
        )
        lab.ingest_homologene(folder / "homologene.data")
        yield lab


def scores(lab, dataset, permutations=100, **how):
    return lab.clean(lab.cluster(dataset, **how), sets="planted", permutations=permutations)


def test_pairs_are_measured_on_the_genes_that_two_results_share(lab):
    results = [scores(lab, "first"), scores(lab, "second", metric="euclidean", scale=False)]
    results += [scores(lab, "second", metric="spearman"), scores(lab, "first", method="ward")]
    comparison = lab.compare(results)
    pairs = comparison.pairs.set_index(["a", "b", "measure"])

    def distances(result, ids):
        matrix, metric = result.clustering.matrix.loc[ids], result.clustering.parameters["metric"]
        matrix = matrix.rank(axis=1) if metric == "spearman" else matrix
        return pdist(matrix, "euclidean" if metric == "euclidean" else "correlation")

    for a, b in combinations(results, 2):
        ids = a.genes.index.intersection(b.genes.index)
        for measure in ("clean", "cwclean"):
            row, x, y = pairs.loc[a.id, b.id, measure], a.genes.loc[ids], b.genes.loc[ids]
            table = pd.crosstab(x[f"{measure}_q"] > 0.05, y[f"{measure}_q"] > 0.05).to_numpy()
            assert row[["both", "only_a", "only_b", "neither"]].tolist() == table.ravel().tolist()
            assert row["odds_ratio"] == pytest.approx(stats.fisher_exact(table).statistic)
            assert "p" not in row
            assert row["correlation"] == pytest.approx(x[measure].corr(y[measure]))
            expected = np.corrcoef(distances(a, ids), distances(b, ids))[0, 1]
            assert row["similarity_correlation"] == pytest.approx(expected)

    areas = comparison.coherence.query("measure == 'clean'")["area"]
    np.testing.assert_allclose(areas, [result.genes["clean"].sum() for result in results])
    labels = comparison.coherence["label"].unique()
    assert list(comparison.correlations()) == list(labels[hierarchy.leaves_list(comparison.linkage())])
    assert (
        comparison.correlations().loc[labels[1], labels[3]]
        == pairs["correlation"][results[1].id, results[3].id, "clean"]
    )
    in_all = set.intersection(*(set(result.genes.query("clean_q <= 0.05").index) for result in results))
    assert set(comparison.significant().index) == set(comparison.profiles.index) == in_all != set()
    gene = min(in_all)
    np.testing.assert_allclose(
        comparison.profiles["first"].loc[gene], results[0].clustering.matrix.loc[gene], atol=1e-6
    )
    assert len(comparison.noted("not_shared")) == 40


def test_areas_are_ranked_only_among_results_on_the_same_genes(lab):
    results = [scores(lab, "first"), scores(lab, "first", metric="euclidean", scale=False)]
    assert lab.compare(results).noted("areas_not_comparable").empty
    comparison = lab.compare([*results, scores(lab, "first", top=100, filter="copa")])
    assert comparison.coherence.query("measure == 'clean'")["rank"].tolist() == [1, 2, 1]
    assert comparison.noted("areas_not_comparable")["item"].tolist() == ["first"]


def test_labels_that_datasets_spell_differently_are_named(lab):
    def with_tissues(name, rename):
        values, clinical = cohort(2)
        lab.import_dataset(name, values, species="human", clinical=clinical.assign(tissue=rename))
        return lab.informative_genes([scores(lab, "first"), scores(lab, name)], label="tissue")

    partly = with_tissues("partly", np.where(TISSUES == "lung", "lungs", TISSUES))
    assert set(partly.noted("unmatched_labels")["item"]) == {"lung", "lungs"}
    with pytest.raises(NotApplicable, match=r"share no value.*upper has 'LIVER'"):
        with_tissues("upper", np.char.upper(TISSUES))


def test_species_are_matched_through_one_to_one_orthologs(lab):
    human, mouse = scores(lab, "first"), scores(lab, "mouse")
    comparison = lab.compare([mouse, human])
    assert set(comparison.pairs["genes"]) == {298}
    assert comparison.pairs["correlation"][0] > 0.9
    genes = comparison.genes[comparison.genes["result"] == human.id]
    assert (genes["gene_id"].astype(int) - genes["id"].astype(int) == 5000).all()
    assert set(comparison.noted("not_shared")["item"]) == {"1298", "1299", "6298", "6299"}


def test_one_rule_of_significance_serves_all_results(lab):
    results = [scores(lab, "first"), scores(lab, "second", permutations=0)]
    assert lab.compare(results).summary["significant"] == "score > 1"
    significant = lab.compare(results, threshold=20).coherence["significant"]
    assert significant[0] == (results[0].genes["clean"] > 20).sum()


def test_partitions_compare_by_who_is_together_and_imported_trees_by_scores_alone(lab):
    tree = lab.cluster("first")
    cuts = [hierarchy.fcluster(tree.linkage, k, "maxclust") for k in (8, 14)]
    clusterings = [lab.import_clustering("first", labels=pd.Series(cut, tree.ids)) for cut in cuts]
    clusterings.append(lab.import_clustering("first", linkage=tree.linkage, ids=tree.ids))
    pairs = lab.compare([lab.clean(clustering, sets="planted") for clustering in clusterings]).pairs
    expected = np.corrcoef([pdist(cut[:, None], "hamming") for cut in cuts])[0, 1]
    np.testing.assert_allclose(pairs["similarity_correlation"][::2], [expected, np.nan, np.nan])
    assert pairs["correlation"].notna().all()


def test_six_clusterings_are_ranked_over_datasets(lab):
    comparison = lab.rank_clusterings(["first", "mouse"], sets="planted", permutations=20)
    ranking = comparison.ranking.set_index("clustering")
    assert len(ranking) == 6
    assert ranking["rank"].is_monotonic_increasing
    assert ranking["rank"]["euclidean average scaled"] < ranking["rank"]["euclidean average unscaled"]
    pearson = [scores(lab, name, permutations=20) for name in ("first", "mouse")]
    assert {result.id for result in pearson} < set(comparison.coherence["result"])
    assert ranking["correlation"]["pearson average scaled"] == lab.compare(pearson).pairs["correlation"][0]
    assert comparison.pairs["similarity_correlation"].notna().all()


@pytest.mark.parametrize("datasets", [["first"], ["first", "mouse"]])
def test_significant_genes_separate_tissues_and_the_rest_do_not(lab, datasets):
    informative = lab.informative_genes([scores(lab, name) for name in datasets], label="tissue")
    auc = informative.table.set_index("list")["auc"]
    assert auc["clean"] > 0.95
    assert auc["not cwclean"] < 0.75
    assert len(informative.lists["copa"]) == len(informative.lists["clean"]) > 60
    assert len(informative.linkage("all")) + 1 == len(informative.samples) == 16 * len(datasets)


@pytest.mark.parametrize("datasets", [["first"], ["first", "second", "mouse"]])
def test_candidates_are_the_unannotated_members_of_modules(lab, datasets):
    results = [scores(lab, name) for name in datasets]
    table = lab.candidates(results).table
    assert len(table) >= 6 * len(datasets)
    assert table["result"].tolist() == [result.id for result in results] * table["gene_id"].nunique()
    planted = table[table["gene_id"].isin(UNANNOTATED)]
    assert len(planted) > 0.8 * len(table)
    assert planted["set_id"].tolist() == planted["gene_id"].map(UNANNOTATED).tolist()
    np.testing.assert_allclose(table["cwclean"], -np.log10(table["q"]))
    assert lab.candidates(results, threshold=500).table.empty


def test_nothing_significant_gives_empty_tables(lab):
    results = [scores(lab, "first"), scores(lab, "second")]
    comparison = lab.compare(results, threshold=500)
    assert (len(comparison.significant()), comparison.profiles.shape) == (0, (0, 32))
    assert comparison.profile_linkage is None
    assert comparison.pairs["odds_ratio"].isna().all()
    informative = lab.informative_genes(results, label="tissue", threshold=500)
    assert informative.noted("empty_lists")["item"].tolist() == ["clean", "cwclean", "copa"]


def test_the_commands_print_the_same_tables(lab, folder):
    def printed(*arguments):
        done = run_cli(*arguments, "--store", folder / "lab.duckdb", "--format", "json")
        return pd.DataFrame(json.loads(done.stdout))

    ids = [scores(lab, "first").id, scores(lab, "mouse").id]
    ranked = lab.rank_clusterings("first", sets="planted", methods="euclidean", top=None)
    for arguments, expected in [
        (["compare", *ids, "--table", "significant"], lab.compare(ids).significant().reset_index()),
        (["candidates", *ids], lab.candidates(ids).table),
        (["informative-genes", *ids, "--label", "tissue"], lab.informative_genes(ids, label="tissue").table),
        (
            ["rank-clusterings", "first", "--sets", "planted", "--methods", "euclidean", "--top", "all"],
            ranked.ranking,
        ),
    ]:
        pd.testing.assert_frame_equal(
            printed(*arguments).dropna(axis=1), expected.dropna(axis=1), check_dtype=False
        )


def test_bad_requests_name_their_cause(lab):
    result = scores(lab, "first")
    for error, cause, call in [
        (InvalidInput, "two or more", lambda: lab.compare([result])),
        (InvalidInput, "twice", lambda: lab.compare([result, result])),
        (InvalidInput, "needs one of clean", lambda: lab.compare([result, result.clustering])),
        (InvalidInput, "twice", lambda: lab.rank_clusterings(["first", "first@1"], sets="planted")),
        (InvalidInput, "permutations", lambda: lab.rank_clusterings("first", sets="planted", permutations=5)),
        (NotFound, "It has: 'tissue'", lambda: lab.informative_genes(result, label="organ")),
        (NotApplicable, "some differ", lambda: lab.informative_genes(result, label="site")),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_areas_under_other_settings_are_not_ranked_together(lab):
    first = scores(lab, "first")
    comparison = lab.compare([first, lab.clean(first.clustering, sets="planted", max_q=1e-20)])
    assert set(comparison.coherence["rank"]) == {1}
    assert comparison.noted("areas_not_comparable")["item"].tolist() == ["first"]
