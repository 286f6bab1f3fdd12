import io
import time

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster

from cleanclust.errors import Cancelled, InvalidInput, LimitExceeded, NotApplicable, NotFound
from tests.servers import run_cli
from tests.shared import shared
from tests.subtypes.planted import adjusted_rand, planted_contexts

VALUES, CLUSTERS, CONTEXTS, LOCAL = planted_contexts(0)
IDS = [f"g{gene}" for gene in range(len(VALUES))]
SAMPLES = [f"s{sample}" for sample in range(len(CONTEXTS))]
TISSUES = np.array(["liver", "brain", "skin"])
SHORT = {"method": "csimm", "chains": 2, "sweeps": 80}


@pytest.fixture(scope="module")
def lab(lab, plain_store):
    clinical = pd.DataFrame(
        {
            "tissue": TISSUES[CONTEXTS],
            "dose": np.array([10, 2, np.nan])[CONTEXTS],
            "age": np.arange(30),
            "site": "x",
        },
        pd.Index(SAMPLES, name="sample"),
    )
    sets = plain_store.with_name("planted.gmt")
    sets.write_text("".join(f"set{n}\t\t" + "\t".join(np.array(IDS)[n == CLUSTERS]) + "\n" for n in range(6)))
    lab.import_dataset("mixed", pd.DataFrame(VALUES, IDS, SAMPLES), species="human", clinical=clinical)
    lab.import_sets("mixed", sets, species="human")
    return lab


@pytest.fixture
def command(lab, plain_store):
    def run(*arguments):
        done = run_cli(*arguments, "--store", plain_store, check=False)
        return (
            done.stderr if done.returncode else pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col=0)
        )

    return run


def test_one_k_gives_a_partition(lab):
    flat = lab.cluster("mixed", method="kmeans", k=6)
    assert flat.linkage is None
    assert sorted(flat.labels.unique()) == [1, 2, 3, 4, 5, 6]
    assert adjusted_rand(flat.labels[IDS], CLUSTERS) > 0.95
    deviations = flat.matrix - flat.matrix.groupby(flat.labels).transform("mean")
    assert flat.summary["within_ss"] == pytest.approx((deviations**2).sum().sum())
    assert {name: flat.parameters[name] for name in ("k", "starts", "seed")} == {
        "k": [6],
        "starts": 10,
        "seed": 0,
    }


def test_a_range_of_k_gives_the_tree_of_their_consensus(lab):
    tree = lab.cluster("mixed", method="kmeans", k=range(3, 12))
    assert tree.labels is None
    assert adjusted_rand(fcluster(tree.linkage, 6, "maxclust"), CLUSTERS) > 0.95
    runs = tree.read("draws")
    assert runs.nunique().to_dict() == {str(k): k for k in range(3, 12)}
    assert (tree.ppp().to_numpy() == (runs.to_numpy()[:, None] == runs.to_numpy()).mean(axis=2)).all()
    assert lab.cluster("mixed", method="kmeans", k=np.arange(11, 2, -1), seed=0).id == tree.id


@pytest.mark.parametrize(
    "options", [{"method": "kmeans", "k": 6}, {"method": "kmeans", "k": [4, 6, 9]}, SHORT]
)
def test_clean_scores_each(lab, options):
    scores = lab.clean(lab.cluster("mixed", **options), sets=["mixed"], permutations=20)
    assert (scores.genes["clean"] > 20).mean() > 0.95
    assert set(scores.modules["set_id"]) == {f"set{n}" for n in range(6)}


def test_csimm_by_default_is_the_plain_mixture(lab):
    tree = lab.cluster("mixed", method="csimm", scale=False)
    defaults = {"contexts": "single", "chains": 8, "sweeps": 200, "burn_in": 100, "seed": 0}
    assert {name: tree.parameters[name] for name in defaults} == defaults
    assert tree.read("draws").shape == (240, 800)
    assert adjusted_rand(tree.clusters[IDS], CLUSTERS) > 0.95
    assert set(tree.contexts) == {"all"}
    assert tree.chain_agreement.loc[1, 8] > 0.95
    assert tree.summary["agreement"] > 0.95
    assert not any("chain" in note for note in tree.notes)
    assert tree.trace.groupby("chain")["burn_in"].agg(["size", "sum"]).to_numpy().tolist() == [[200, 100]] * 8

    mates = tree.clusters.index[tree.clusters == tree.clusters["g0"]]
    ppp = tree.ppp(mates[::-1])
    assert list(ppp.index) == list(ppp.columns) == list(mates[::-1])
    assert tree.gene_support["g0"] == pytest.approx(ppp["g0"].drop("g0").mean())


@pytest.mark.parametrize("contexts", ["tissue", "estimated"])
def test_contexts_say_which_clusters_they_tell_apart(lab, contexts):
    tree = lab.cluster("mixed", contexts=contexts, center=False, scale=False, **SHORT)
    np.testing.assert_allclose(tree.matrix, VALUES)

    assert adjusted_rand(tree.contexts, CONTEXTS) == 1
    assert set(tree.contexts) == (set(TISSUES) if contexts == "tissue" else {"1", "2", "3"})
    assert tree.sample_support.min() > 0.9
    names = tree.clusters[IDS].groupby(CLUSTERS).agg(lambda labels: labels.mode()[0]).tolist()
    for context, groups in enumerate(LOCAL):
        name = tree.contexts[SAMPLES][context == CONTEXTS].iloc[0]
        assert adjusted_rand(tree.local_clusters.loc[names, name], groups) == 1
        assert (
            abs(tree.separation(name).loc[names, names].to_numpy() - (groups[:, None] != groups)).max() < 0.3
        )


def test_samples_with_no_value_are_a_context_and_are_listed(lab):
    tree = lab.cluster("mixed", contexts="dose", **SHORT)
    assert tree.contexts.tolist() == np.array(["10", "2", "(missing)"])[CONTEXTS].tolist()
    assert tree.noted("context_missing")["item"].tolist() == np.array(SAMPLES)[CONTEXTS == 2].tolist()
    assert tree.separation(10).equals(tree.separation("10"))


def test_the_seed_alone_decides_the_draws(lab):
    first, again = (lab.cluster("mixed", reuse=False, burn_in=0, **SHORT) for _ in range(2))
    assert first.id != again.id
    assert (first.linkage == again.linkage).all()
    assert not first.trace.equals(lab.cluster("mixed", seed=1, burn_in=0, **SHORT).trace)
    assert lab.cluster("mixed", seed=1).id == lab.cluster("mixed").id


def test_a_long_run_on_a_few_genes_keeps_every_draw(lab):
    tree = lab.cluster("mixed", method="csimm", genes=IDS[:6], chains=2, sweeps=3000, burn_in=0)
    assert tree.summary["draws"] == 6000
    assert tree.linkage[0, 2] == pytest.approx(1 - np.tril(tree.ppp(), -1).max(), abs=1e-9)


def test_chains_that_differ_or_cannot_be_compared_are_noted(lab):
    assert any("chains differ" in note for note in lab.cluster("mixed", method="csimm", sweeps=1).notes)
    alone = lab.cluster("mixed", method="csimm", chains=1, sweeps=10)
    assert alone.summary["agreement"] is None
    assert any("one chain" in note for note in alone.notes)


def test_a_long_run_shows_progress_and_can_be_cancelled(lab):
    job = lab.cluster("mixed", method="csimm", chains=2, sweeps=400_000, wait=False)
    while not job.done() and not (job.progress[0] == "Sampling" and job.progress[1]):
        time.sleep(0.05)
    assert job.progress[2] == 800_000
    job.cancel()
    with pytest.raises(Cancelled):
        job.result()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "kmeans"}, InvalidInput, "k: kmeans needs"),
        ({"method": "kmeans", "k": range(5, 5)}, InvalidInput, "k: kmeans needs"),
        ({"method": "kmeans", "k": 0}, InvalidInput, "k: should be at least 1"),
        ({"method": "kmeans", "k": [5, 241]}, NotApplicable, "241 groups of 240"),
        (
            {"method": "kmeans", "k": 5, "metric": "pearson"},
            InvalidInput,
            "metric: kmeans works on euclidean",
        ),
        ({"k": 5}, InvalidInput, "k: is an option of method kmeans"),
        ({"method": "kmeans", "k": 5, "burn_in": 0}, InvalidInput, "burn_in: is an option of method csimm"),
        ({"method": "csimm", "burn_in": 200}, InvalidInput, "burn_in: 200"),
        ({"method": "csimm", "sweeps": 10**9}, LimitExceeded, "limit"),
        ({"method": "csimm", "contexts": "Tissue"}, NotFound, "its columns are 'tissue'"),
        ({"method": "csimm", "contexts": "age"}, NotApplicable, "30 distinct values"),
        ({"method": "csimm", "contexts": "site"}, NotApplicable, "does not group"),
    ],
)
def test_a_request_that_cannot_work_says_why(lab, options, error, message):
    with pytest.raises(error, match=message):
        lab.cluster("mixed", **options)


def test_what_a_clustering_lacks_is_named(lab):
    tree, plain = lab.cluster("mixed", **SHORT), lab.cluster("mixed")
    with pytest.raises(NotFound, match="'TP53'"):
        tree.ppp(["g1", "TP53"])
    with pytest.raises(InvalidInput, match="empty"):
        tree.ppp([])
    with pytest.raises(NotFound, match="not one of 'all'"):
        tree.separation("liver")
    for read in (plain.ppp, lambda: plain.separation("all"), lambda: plain.contexts):
        with pytest.raises(NotApplicable, match="csimm"):
            read()


def test_the_commands_print_what_the_client_returns(lab, command):
    tree = lab.cluster("mixed", contexts="tissue", **SHORT)
    options = ["--method", "csimm", "--contexts", "tissue", "--chains", "2", "--sweeps", "80"]
    assert command("cluster", "mixed", *options)["cluster"].to_dict() == tree.clusters.to_dict()
    np.testing.assert_allclose(command("ppp", tree.id, "--genes", "g3,g1,g9"), tree.ppp(["g3", "g1", "g9"]))
    assert command("contexts", tree.id)["context"].to_dict() == tree.contexts.to_dict()
    assert command("contexts", tree.id, "--clusters").to_dict() == tree.local_clusters.to_dict()
    np.testing.assert_allclose(command("contexts", tree.id, "--separation", "skin"), tree.separation("skin"))

    printed = command("cluster", "mixed", "--method", "kmeans", "-k", "4:10:3")
    assert printed["position"].equals(lab.cluster("mixed", method="kmeans", k=[4, 7, 10]).genes["position"])
    assert "FIRST:LAST" in command("cluster", "mixed", "--method", "kmeans", "-k", "9:3")


def test_galactose_agrees_with_gimm(lab):
    lab.import_dataset("mixed galactose", shared("reference/galactose.expression.tsv"), species=4932)
    gimm = pd.read_csv(shared("reference/galactose.clusters.tsv"), sep="\t", index_col=0)["cluster"]
    tree = lab.cluster("mixed galactose", method="csimm", scale=False)
    assert adjusted_rand(fcluster(tree.linkage, 4, "maxclust"), gimm[tree.ids]) >= 0.9


@pytest.mark.slow
def test_csimm_is_at_least_as_coherent_as_the_pearson_tree(new_lab):
    lab = new_lab
    lab.import_dataset("unc10k", shared("reference/unc10k.expression.tsv.gz"), species="human")
    names = ["go", "kegg", "cg"]
    for name in names:
        lab.import_sets(name, shared(f"annotation/{name}.gmt.gz"), species="human")

    def area(**options):
        return (
            lab.clean(lab.cluster("unc10k", **options), sets=names, permutations=0)
            .genes[["clean", "clean_go"]]
            .sum()
        )

    pearson = area()
    for seed in range(3):
        assert (area(method="csimm", seed=seed) >= pearson).all()
