import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster

from cleanclust.errors import Cancelled, InvalidInput, LimitExceeded, NotApplicable
from cleanclust_server.analysis.clustering.coassignment import coassignment, coassignment_tree
from cleanclust_server.analysis.csimm import chain, sampler, vector_math
from cleanclust_server.analysis.csimm.sampler import sample
from cleanclust_server.analysis.csimm.summary import summarise
from cleanclust_server.analysis.work import Work
from tests.clustering.csimm_exact import exact_posterior
from tests.shared import shared
from tests.subtypes.planted import adjusted_rand, planted_contexts

PATTERNS = np.array(
    [
        [1, 1, 1, 1, -1, -1],
        [1, 1, 1, 1, -1, -1],
        [1, 1, 1, -1, 1, 1],
        [-1, -1, -1, -1, 1, 1],
        [-1, -1, -1, -1, 1, 1],
        [-1, -1, 0, 0, 0, 1],
    ]
)
TINY = PATTERNS + np.random.default_rng(3).normal(0, 0.35, PATTERNS.shape)
CASES = {
    "single": (TINY, [0] * 6, (1.0, 0.0)),
    "two contexts": (TINY, [0, 0, 0, 1, 1, 1], (1.0, 0.0)),
    "two interleaved contexts, other priors": (TINY, [0, 1, 0, 1, 1, 1], (0.1, 0.6)),
    "estimated": (TINY[:5, 1:5], None, (0.2, 0.0)),
}


def kept(records):
    return [record.draw for of_chain in records for record in of_chain if record.draw]


def errors_against_enumeration(monkeypatch, case, sweeps):
    values, contexts, weights = CASES[case]
    monkeypatch.setattr(sampler, "prior_weights", lambda genes: weights)
    draws = kept(sample(values, contexts and np.array(contexts), chains=1, sweeps=sweeps, burn_in=50))
    sampled = (
        [draw.labels for draw in draws],
        [draw.context_of for draw in draws],
        [draw.local[draw.context_of[0]][draw.labels] for draw in draws],
    )
    exact = exact_posterior(values, contexts, weights)
    assert np.ptp(exact[0][np.triu_indices(len(values), 1)]) > 0.2  # the data, not the prior, is at work
    return max(abs(coassignment(np.array(a)) - b).max() for a, b in zip(sampled, exact, strict=True))


@pytest.mark.parametrize("case", CASES)
def test_ppp_matches_the_exact_posterior(monkeypatch, case):
    sweeps, tolerance = (5000, 0.04) if case == "estimated" else (15_000, 0.03)
    assert errors_against_enumeration(monkeypatch, case, sweeps) < tolerance


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("moves", ["all", "splits and merges"])
def test_ppp_matches_the_exact_posterior_closely(monkeypatch, case, moves):
    if moves != "all":  # the Gibbs steps would hide a fault in the rarer moves
        monkeypatch.setattr(chain, "move_genes", lambda values, start, stop, *rest: stop)
        monkeypatch.setattr("cleanclust_server.analysis.csimm.contexts.SAMPLES_PER_SWEEP", 0)
    assert errors_against_enumeration(monkeypatch, case, 130_000) < 0.01


def test_vector_math_is_as_exact_as_it_says():
    for x in np.append(0, np.logspace(-12, 12, 500)).astype(np.float32):
        assert vector_math.log1p(x) == pytest.approx(np.log1p(float(x)), rel=1e-6, abs=0)
        assert vector_math.exp(-x) == pytest.approx(np.exp(-float(x)) * (x < 50), rel=1e-5, abs=0)


@pytest.mark.parametrize("seed", range(3))
def test_planted_contexts_are_found_with_the_clusters_that_each_tells_apart(seed):
    values, clusters, contexts, local = planted_contexts(seed)
    found = summarise(sample(values, None, chains=2, sweeps=100, burn_in=50), given_contexts=False)

    assert adjusted_rand(found.typical.context_of, contexts) == 1
    assert adjusted_rand(found.typical.labels, clusters) > 0.9
    assert found.sample_support.min() > 0.9
    assert found.agreement.min() > 0.95
    assert found.halves_agreement == pytest.approx(found.agreement[0, 1])
    names = [
        np.bincount(found.typical.labels[clusters == cluster]).argmax() for cluster in range(local.shape[1])
    ]
    for context, groups in enumerate(local):
        name = found.typical.context_of[contexts == context][0]
        assert adjusted_rand(found.typical.local[name, names], groups) == 1
        assert (
            abs(coassignment(found.local_draws[name][:, names]) - np.equal.outer(groups, groups)).max() < 0.3
        )


def test_contexts_beat_the_single_mixture_where_clusters_differ_in_one_context_only():
    rng = np.random.default_rng(0)
    clusters, contexts = np.arange(160) % 4, (np.arange(64) < 4).astype(int)
    means = np.tile(rng.normal(size=64), (4, 1))
    means[:, :4] += 2 * np.array([[1, 1, -1, -1], [1, -1, 1, -1], [-1, 1, -1, 1], [-1, -1, 1, 1]])
    values = means[clusters] + rng.normal(size=(160, 64)) * np.where(contexts, 1, 2)

    def accuracy(given):
        draws = np.array(
            [draw.labels for draw in kept(sample(values, given, chains=2, sweeps=100, burn_in=50))]
        )
        return adjusted_rand(fcluster(coassignment_tree(draws, values), 4, "maxclust"), clusters)

    assert accuracy(contexts) > 0.9
    assert accuracy(None) > 0.9
    assert accuracy(np.zeros(64, int)) < 0.6


@pytest.mark.parametrize("seed", range(3))
def test_galactose_agrees_with_gimm(seed):
    table = pd.read_csv(shared("reference/galactose.expression.tsv"), sep="\t", index_col=0)
    gimm = pd.read_csv(shared("reference/galactose.clusters.tsv"), sep="\t", index_col=0)["cluster"]
    values = table.sub(table.median(axis=1), axis=0).to_numpy()
    records = sample(values, np.zeros(20, int), chains=8, sweeps=200, burn_in=100, seed=seed)
    tree = coassignment_tree(np.array([draw.labels for draw in kept(records)]), values)
    assert adjusted_rand(fcluster(tree, 4, "maxclust"), gimm[table.index]) >= 0.9


class Elsewhere(Work):
    """Sends each block and its result through pickle, as a cluster of machines does."""

    def each(self, function, blocks, *shared, stage="", remote=False):
        for block in blocks:
            copied, *arguments = pickle.loads(pickle.dumps((function, *shared, block)))
            yield pickle.loads(pickle.dumps(copied(*arguments)))


def test_draws_depend_neither_on_segments_nor_on_units(monkeypatch):
    values = planted_contexts(0)[0][:60, :12]

    def run(values, **options):
        draws = kept(sample(values, None, chains=2, sweeps=12, burn_in=0, **options))
        return [(draw.labels.tolist(), draw.context_of.tolist()) for draw in draws]

    whole = run(values)
    assert run(values, seed=1) != whole
    assert run(values * 1024) == whole
    monkeypatch.setattr(chain, "SEGMENT_SECONDS", 0)
    assert run(values, work=Elsewhere()) == whole


def test_a_sweep_in_parts_visits_every_gene_and_grows_past_its_slots(monkeypatch):
    rng = np.random.default_rng(0)
    clusters = np.arange(450) % 90
    values = rng.normal(size=(90, 80))[clusters] + rng.normal(0, 0.2, (450, 80))
    monkeypatch.setattr(chain, "STEP_COST", 1e6)
    records = sample(values, np.zeros(80, int), chains=1, sweeps=60, burn_in=59)
    assert len(records[0]) == 60
    assert adjusted_rand(kept(records)[0].labels, clusters) > 0.9


def test_long_runs_are_thinned_evenly(monkeypatch):
    monkeypatch.setattr(sampler, "LABELS_KEPT", 0)
    records = sample(TINY, np.zeros(6, int), chains=2, sweeps=1000, burn_in=400)
    assert [sweep for sweep, record in enumerate(records[1]) if record.draw] == list(range(402, 1000, 3))


@pytest.mark.parametrize("values", [np.array([[0.0], [1.0]]), np.tile([[0.0, 1, 2], [2, 1, 0]], (30, 1))])
@pytest.mark.parametrize("estimate", [False, True])
def test_the_smallest_and_the_most_repetitive_data_give_finite_answers(values, estimate):
    contexts = None if estimate else np.zeros(values.shape[1], int)
    found = summarise(sample(values, contexts, chains=2, sweeps=40, burn_in=20), given_contexts=not estimate)
    assert np.isfinite([*found.agreement.ravel(), *found.gene_support, *found.sample_support]).all()
    assert len(values) == 2 or adjusted_rand(found.typical.labels, np.arange(60) % 2) == 1


def test_a_run_stops_when_cancelled_and_reports_progress(monkeypatch):
    monkeypatch.setattr(chain, "SEGMENT_SECONDS", 0)

    class Impatient(Work):
        def progress(self, stage, done=0, total=0):
            if done >= 6:
                raise Cancelled(f"{done} of {total}")

    with pytest.raises(Cancelled, match="6 of 2000"):
        sample(TINY, None, chains=2, sweeps=1000, burn_in=0, work=Impatient())


@pytest.mark.parametrize(
    ("values", "chains", "sweeps", "burn_in", "error", "message"),
    [
        (TINY, 2, 10, 10, InvalidInput, "burn_in: 10"),
        (TINY, 2, 10**9, 10, LimitExceeded, "limit"),
        (np.ones((4, 3)), 2, 10, 5, NotApplicable, "different profiles"),
    ],
)
def test_impossible_runs_are_refused(values, chains, sweeps, burn_in, error, message):
    with pytest.raises(error, match=message):
        sample(values, None, chains=chains, sweeps=sweeps, burn_in=burn_in)
