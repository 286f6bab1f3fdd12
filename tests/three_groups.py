"""Made-up cohorts with three planted groups, and a store that holds two of them."""

import numpy as np
import pandas as pd
import pytest

import cleanclust

TRUTH = np.repeat([1, 2, 3], [40, 30, 20])
GENES = np.arange(1000, 1300).astype(str)
# Genes 0-19 are high in group 1, 20-39 in group 2 and 40-59 in group 3, whose patients do worst.
SETS = {f"set {first}": GENES[first : first + 20] for first in range(0, 300, 20)}


def cohort(seed, ids=GENES):
    rng = np.random.default_rng(seed)
    samples = pd.Index([f"c{seed}-{at:02}" for at in range(90)], name="sample")
    values = 6 + rng.normal(size=(300, 90))
    values[:60] += 6 * np.equal.outer(np.repeat([1, 2, 3], 20), TRUTH)
    clinical = {
        "time": np.round(rng.exponential(np.where(TRUTH == 3, 5, 40)), 1),
        "event": (rng.random(90) < 0.8).astype(int),
        "status": rng.choice(["Dead", "Alive"], 90),
        "age": rng.integers(30, 80, 90),
        "truth": TRUTH,
    }
    return pd.DataFrame(values, pd.Index(ids, name="gene"), samples), pd.DataFrame(clinical, samples)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("subtypes") / "lab.duckdb"


@pytest.fixture(scope="module")
def lab(store):
    with cleanclust.connect(store) as lab:
        lab.import_sets("planted", SETS, species="human")
        for seed, name in enumerate(("first", "second")):
            values, clinical = cohort(seed)
            lab.import_dataset(name, values.iloc[:: 1 - 2 * seed], species="human", clinical=clinical)
        yield lab


@pytest.fixture(scope="module")
def groups(lab):
    return lab.subtypes("first", count=60, method="ward")
