import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.stats import hypergeom

from cleanclust.errors import Cancelled
from cleanclust_server.analysis.clean import significance as significance_module
from cleanclust_server.analysis.clean import sweep as sweep_module
from cleanclust_server.analysis.clean.cohesion import make_profiles, mean_correlations, tight_clusters
from cleanclust_server.analysis.clean.scoring import make_problem, score
from cleanclust_server.analysis.clean.significance import shuffled_slots, significance
from cleanclust_server.analysis.clustering.tree import layout
from cleanclust_server.analysis.enrichment.eligible import eligible_sets
from cleanclust_server.analysis.shuffling import shuffled
from cleanclust_server.analysis.work import SERIAL, Work, block_rng
from tests.clean.plain_clean import plain_clean, tree_clusters


def eligible(sets, background, set_size=(1, None), universe="background"):
    starts = np.cumsum([0, *map(len, sets)])
    return eligible_sets(starts, np.concatenate(sets), np.arange(background), set_size, universe)


def tree_problem(z, genes, collections, cluster_size, max_q=0.1):
    spans = layout(z)
    nodes = np.flatnonzero((spans.size >= cluster_size[0]) & (spans.size <= cluster_size[1]))
    problem = make_problem(spans.order, spans.start[nodes], spans.size[nodes], genes, collections, max_q)
    return problem, nodes[problem.plan.clusters]


def significance_of(problem, permutations, seed, tight=None):
    tight = np.ones(len(problem.plan.sizes), bool) if tight is None else tight
    return significance(problem, score(problem, SERIAL), tight, permutations, seed, SERIAL)


def random_case(rng, leaves, set_count, repeats=False):
    """A tree, its genes, and sets of which some are partly a branch."""
    z = linkage(rng.normal(size=(leaves, 3)), rng.choice(["average", "single", "ward"]))
    background = leaves + rng.choice([0, 30])
    genes = rng.integers(-1, leaves // 2, leaves) if repeats else rng.permutation(background)[:leaves]
    branches = tree_clusters(z)[leaves:]
    sets = []
    for _ in range(set_count):
        planted = genes[list(branches[rng.integers(leaves - 1)])] if rng.random() < 0.3 else genes[:0]
        planted = planted[(rng.random(len(planted)) < 0.8) & (planted >= 0)]
        sets.append(np.union1d(planted, rng.choice(background + 5, rng.integers(2, 25))))
    return z, genes, background, sets


@given(
    seed=st.integers(0, 10**6),
    max_q=st.sampled_from([0.001, 0.1, 0.5, 1.0]),
    cluster_size=st.sampled_from([(1, 12), (4, 30), (6, 1000)]),
    set_count=st.sampled_from([12, 300]),
    repeats=st.booleans(),
    whole=st.booleans(),
)
def test_scores_are_those_of_the_plain_version(seed, max_q, cluster_size, set_count, repeats, whole):
    z, genes, background, sets = random_case(np.random.default_rng(seed), 70, set_count, repeats)
    chosen = eligible(sets, background, (4, 40), "background" if whole else "annotated")
    problem, nodes = tree_problem(z, genes, [chosen], cluster_size, max_q)
    scored = score(problem, SERIAL)

    branches = tree_clusters(z)
    clean, cwclean, terms, modules = plain_clean(
        {node: branches[node] for node in nodes},
        genes,
        dict(enumerate(sets)),
        range(background),
        (4, 40),
        max_q,
        whole,
    )
    np.testing.assert_allclose(scored.scores[1], [clean, cwclean], atol=1e-8)
    tested = scored.by_collection[0]
    pairs = zip(np.repeat(nodes, tested.term_counts), chosen.rows[tested.sets], strict=True)
    expected = {(node, row): q for node in terms for row, q in terms[node].items()}
    assert dict(zip(pairs, 10**-tested.q_scores, strict=True)) == pytest.approx(expected, rel=1e-8, abs=0)
    assert set(nodes[scored.modules[:, 0]]) == modules


@given(seed=st.integers(0, 10**6), max_q=st.sampled_from([0.01, 0.1, 1.0]), repeats=st.booleans())
def test_collections_score_together_as_each_does_alone(seed, max_q, repeats):
    z, genes, background, sets = random_case(np.random.default_rng(seed), 400, 400, repeats)
    parts = sets[:1], sets[1:65], sets[65:370], sets[370:]
    collections = [eligible([*part, np.arange(9)], background, universe="annotated") for part in parts]
    together = score(tree_problem(z, genes, collections, (3, 400), max_q)[0], SERIAL)
    for number, collection in enumerate(collections):
        alone = score(tree_problem(z, genes, [collection], (3, 400), max_q)[0], SERIAL)
        assert np.array_equal(together.scores[1 + number], alone.scores[0])
        assert np.array_equal(together.modules[:, number], alone.modules[:, 0])
        assert all(map(np.array_equal, together.by_collection[number], alone.by_collection[0]))


@given(seed=st.integers(0, 10**6), count=st.sampled_from([0, 1, 2, 3, 5, 64, 65, 1025, 5000]))
def test_the_quick_shuffle_is_numpys(seed, count):
    assert np.array_equal(shuffled(np.arange(count), block_rng(seed)), block_rng(seed).permutation(count))


def test_a_sweep_that_is_interrupted_goes_on_where_it_was(monkeypatch):
    z, genes, background, sets = random_case(np.random.default_rng(1), 200, 100)
    problem, _ = tree_problem(z, genes, [eligible(sets, background)], (3, 200), 1.0)
    whole = score(problem, SERIAL)
    monkeypatch.setattr(sweep_module, "_TERMS_AT_ONCE", 0)
    assert np.array_equal(score(problem, SERIAL).scores, whole.scores)


def test_overlaps_are_carried_past_what_a_byte_holds():
    genes, sizes = np.arange(1000), np.arange(250, 260)
    scored = score(make_problem(genes, 0 * sizes, sizes, genes, [eligible([genes[:300]], 1000)], 0.1), SERIAL)
    assert scored.by_collection[0].overlaps.tolist() == sizes.tolist()


def test_overlaps_past_32767_are_counted():
    genes = np.arange(90_000)
    sets = [genes[:50_000], genes[::2], genes[5_000:75_000]]
    groups = np.array([0, 48_000]), np.array([48_000, 42_000])
    scored = score(make_problem(genes, *groups, genes, [eligible(sets, len(genes))], 0.1), SERIAL)
    tested = scored.by_collection[0]
    assert tested.overlaps.tolist() == [48_000, 43_000]
    expected = hypergeom.logsf([47_999, 42_999], 90_000, [50_000, 70_000], 48_000)
    np.testing.assert_allclose(tested.p_scores, -expected / np.log(10), rtol=1e-10)


def test_more_than_65536_sets_are_told_apart():
    genes = np.arange(1000)
    sets = [genes[500 + i % 400 :][:3] for i in range(70_000)] + [genes[:20]]
    chosen = eligible(sets, 1000)
    scored = score(make_problem(genes, np.array([0]), np.array([20]), genes, [chosen], 0.1), SERIAL)
    assert chosen.rows[scored.by_collection[0].sets].tolist() == [70_000]


def test_a_chain_of_50000_leaves_is_scored_whole():
    genes = np.arange(50_000)
    sizes = np.arange(10, 50_001)
    sets = [genes[:100], *(genes[i::500] for i in range(20))]
    scored = score(make_problem(genes, 0 * sizes, sizes, genes, [eligible(sets, 50_000)], 0.1), SERIAL)
    best = -(hypergeom.logpmf(100, 50_000, 100, 100) + np.log(21)) / np.log(10)
    np.testing.assert_allclose(scored.scores[0, :, :100], best, rtol=1e-9)
    assert not scored.scores[0, 0, 100:].any()
    assert sizes[scored.modules[:, 0]].tolist() == [100]


def test_few_sets_take_the_whole_background_as_universe():
    sets = [np.arange(i, i + 10) for i in range(10)]
    assert eligible(sets, 100, universe=None).universe == 19
    assert eligible(sets[:9], 100, universe=None).universe == 100
    assert eligible(sets[:9], 100, universe="annotated").universe == 18


@pytest.mark.parametrize("repeats", [False, True])
def test_p_and_q_are_those_of_pooling_plain_scores(repeats):
    z, genes, background, sets = random_case(np.random.default_rng(5), 60, 30, repeats)
    halves = [sets[:15], sets[15:]]
    problem, nodes = tree_problem(z, genes, [eligible(half, background) for half in halves], (6, 40), 0.3)
    tight = np.arange(len(nodes)) % 4 > 0
    p, q, module_q = significance_of(problem, 20, 7, tight)

    branches = tree_clusters(z)
    halves = [dict(enumerate(members[members < background] for members in half)) for half in halves]

    def plain(chosen, labels):
        clusters = {node: branches[node] for node in chosen}
        return [plain_clean(clusters, labels, half, range(background), (1, 99), 0.3, True) for half in halves]

    def as_module(node, results):
        qs = [min(terms[node].values()) for *_, terms, modules in results if node in modules]
        return -np.log10(min(qs, default=1))

    def pooled(runs):
        share = np.array([np.mean(runs >= value - 1e-9) for value in runs[0]])
        raw = share * len(share) / [np.sum(runs[0] >= value - 1e-9) for value in runs[0]]
        return share, [raw[runs[0] <= value].min() for value in runs[0]]

    gene_runs, module_runs = [], []
    for labels in [genes, *(shuffled_slots(problem, 7, i)[problem.slots] for i in range(20))]:
        each, whole = [result[:2] for result in plain(nodes[tight], labels)], plain(nodes, labels)
        gene_runs.append([np.max(each, axis=0), *each])
        module_runs.append([as_module(node, whole) for node in nodes])
    gene_runs = np.where(np.array(gene_runs) > -np.log10(0.3), gene_runs, 0)
    assert gene_runs[1:].any() and np.any(module_runs[1:])
    for row in np.ndindex(3, 2):
        np.testing.assert_allclose([p[row], q[row]], pooled(gene_runs[:, *row]))
    np.testing.assert_allclose(module_q, pooled(np.array(module_runs))[1])


@pytest.mark.parametrize(("samples", "bar"), [(4, 0.6), (49, 0.28)])
def test_a_cluster_is_tight_where_its_halves_correlate(samples, bar):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(60, samples)) + np.linspace(0, 2, 60)[:, None] * rng.normal(size=samples)
    r, profiles, starts, sizes = np.corrcoef(values), make_profiles(values), np.arange(55), np.full(55, 5)
    halves = np.array([r[a : a + 2, a + 2 : a + 5].mean() for a in starts])
    pairs = np.array([(r[a : a + 5, a : a + 5].sum() - 5) / 20 for a in starts])
    assert 0 < np.mean(halves >= bar) < 1
    np.testing.assert_allclose(mean_correlations(profiles, starts, sizes), pairs)
    assert np.array_equal(tight_clusters(profiles, starts, sizes, np.full(55, 2)), halves >= bar)
    assert np.array_equal(tight_clusters(profiles, starts, sizes, 0 * sizes), pairs >= bar)


def test_the_size_of_a_block_of_permutations_changes_nothing(monkeypatch):
    z, genes, background, sets = random_case(np.random.default_rng(2), 200, 100)
    problem, _ = tree_problem(z, genes, [eligible(sets, background)], (5, 100))
    usual = significance_of(problem, 60, 0)
    monkeypatch.setattr(significance_module, "_BLOCK_SECONDS", 0)
    assert all(map(np.array_equal, significance_of(problem, 60, 0), usual))
    assert not np.array_equal(significance_of(problem, 60, 1).p, usual.p)


def test_one_large_subtree_can_be_cancelled_midway():
    class CancelledSoon(Work):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks > 3:
                raise Cancelled("stop")

    genes, sizes = np.arange(20_000), np.arange(10, 20_001)
    rng = np.random.default_rng(0)
    sets = [rng.choice(20_000, size, replace=False) for size in range(100, 600)]
    with pytest.raises(Cancelled):
        score(make_problem(genes, 0 * sizes, sizes, genes, [eligible(sets, 20_000)], 0.1), CancelledSoon())


def test_about_one_shuffled_run_in_twenty_calls_any_gene_or_module():
    rng = np.random.default_rng(0)
    z = linkage(rng.normal(size=(600, 4)), "average")
    sets = [rng.choice(600, rng.integers(10, 80), replace=False) for _ in range(60)]
    collections, called = [eligible(sets, 600)], []
    for run in range(300):
        problem, _ = tree_problem(z, rng.permutation(600), collections, (10, 1000))
        _, q, module_q = significance_of(problem, 39, run)
        called.append([*(q[0] <= 0.05).any(axis=1), (module_q <= 0.05).any()])
    assert np.mean(called, axis=0) == pytest.approx([0.05] * 3, abs=0.03)
