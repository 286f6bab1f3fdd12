"""Thirty-two clients at once on mixed work."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cleanclust
from tests import small_lab
from tests.servers import serving

CLIENTS = 32


def mixed_work(tree):
    """Calls whose answers must never change."""
    genes, table = [f"g{i}" for i in range(30)], small_lab.expression()
    return [
        lambda lab: lab.enrich(genes, sets=["small"], background="small").table["q"].tolist(),
        lambda lab: lab.gene_sets("small").to_numpy().tolist(),
        lambda lab: np.array_equal(lab.dataset("small").expression, table),
        lambda lab: lab.result(tree.id).linkage.tolist(),
        lambda lab: lab.import_sets("same", small_lab.gene_sets(), species="human").label,
        lambda lab: used_once(lab, lab.cluster("small", reuse=False), lambda tree: tree.linkage.tolist()),
        lambda lab: used_once(
            lab,
            lab.clean(tree.id, sets=["small"], permutations=20, reuse=False),
            lambda scores: scores.genes["clean_q"].tolist(),
        ),
    ]


def used_once(lab, result, read):
    answer = read(result)
    lab.delete(result, confirm=True)
    return answer


@pytest.mark.parametrize("seconds", [4, pytest.param(120, marks=pytest.mark.slow)])
def test_many_clients_get_right_answers(new_store, seconds):
    # The cache and DuckDB's buffers fill up to their budgets by design; a small cache is soon full.
    with (
        serving(new_store, env={"CLEANCLUST_CACHE_BYTES": "10000000"}) as served,
        cleanclust.connect(served.address, token=served.token) as admin,
    ):
        calls = mixed_work(small_lab.fill(admin))
        answers = [call(admin) for call in calls]
        tokens = [admin.create_token(f"user{i}") for i in range(CLIENTS)]
        deadline = time.monotonic() + seconds

        def client(number):
            choices, made = random.Random(number), 0
            with cleanclust.connect(served.address, token=tokens[number]) as lab:
                while not made or time.monotonic() < deadline:
                    chosen = choices.randrange(len(calls))
                    assert calls[chosen](lab) == answers[chosen]
                    made += 1
            return made

        memory = []
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = pool.map(client, range(CLIENTS))
            while time.monotonic() < deadline:
                memory.append(admin.status()["memory_bytes"] / 1e6)
                time.sleep(0.5)
            print(f"{sum(clients)} calls; MB: {[round(size) for size in memory[:: len(memory) // 12 + 1]]}")
        assert admin.check() == []
        if seconds > 60:
            third = len(memory) // 3
            assert statistics.mean(memory[-third:]) < 1.1 * statistics.mean(memory[third:-third])
