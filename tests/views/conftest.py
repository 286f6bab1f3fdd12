"""A small lab whose names would do harm if they were ever taken for markup, formulas or mathematics."""

import numpy as np
import pandas as pd
import pytest

import cleanclust
from tests.views.names import FORMULA, LONG_COLUMN, LONG_GROUPS, MATHS, SCRIPT

GENES = [SCRIPT, FORMULA, MATHS, *(f"g{number}" for number in range(3, 300))]
SAMPLES = [SCRIPT, FORMULA, MATHS, *(f"s{number}" for number in range(3, 40))]


def cohort(seed):
    """Five blocks of 30 genes that move together, the first two by subtype, among genes that do not."""
    rng = np.random.default_rng(seed)
    subtype = np.arange(40) % 2
    values = rng.normal(8, 1, (300, 40))
    values[:150] += np.repeat(rng.normal(0, 1.5, (5, 40)), 30, axis=0)
    values[:60] += 4 * np.repeat([subtype, 1 - subtype], 30, axis=0)
    values[5, 7] = np.nan
    clinical = {
        "time": rng.exponential(20 + 60 * subtype).round(1) + 1,
        "event": (rng.random(40) < 0.7).astype(int),
        SCRIPT: np.array([MATHS, FORMULA])[subtype],
        "age": np.append(rng.integers(30, 80, 39), np.nan),
    }
    return pd.DataFrame(values, GENES, SAMPLES), pd.DataFrame(clinical, SAMPLES)


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("views") / "lab.duckdb"


@pytest.fixture(scope="package")
def studio(store):
    rng, folder = np.random.default_rng(0), store.parent
    with cleanclust.connect(store) as lab:
        for seed, name in enumerate(["first", "second"]):
            values, clinical = cohort(seed)
            lab.import_dataset(name, values, species="human", clinical=clinical)
        for collection, ids in {"terms": "GO:{:07}", "paths": "hsa{:05}"}.items():
            lines = []
            for number, name in enumerate([SCRIPT, FORMULA, MATHS, *(f"process {n}" for n in range(3, 25))]):
                block = GENES[number % 5 * 30 :][: max(0, 28 - 2 * number)]
                members = dict.fromkeys([*block, *rng.choice(GENES, 14, replace=False)])
                lines.append("\t".join([ids.format(number), name, *members]) + "\n")
            (folder / "sets.gmt").write_text("".join(lines))
            lab.import_sets(collection, folder / "sets.gmt", species="human")
        yield lab


@pytest.fixture(scope="package")
def scores(studio):
    return studio.clean(studio.cluster("first"), sets=["terms", "paths"], cluster_size=(10, 100))


@pytest.fixture(scope="package")
def flat_scores(studio):
    labels = pd.Series([f"{MATHS} {row // 30}" for row in range(300)], GENES).sample(frac=1, random_state=0)
    return studio.clean(studio.import_clustering("first", labels=labels), sets=["terms"], permutations=0)


@pytest.fixture(scope="package")
def comparison(studio, scores):
    other = studio.clean(studio.cluster("second"), sets=["terms", "paths"], cluster_size=(10, 100))
    return studio.compare([scores, other])


@pytest.fixture(scope="package")
def groups(studio):
    return studio.subtypes("first", count=60, k="gap", method="ward", stability=True)


@pytest.fixture(scope="package")
def fit(studio, groups):
    return studio.survival(groups, time="time", event="event")


@pytest.fixture(scope="package")
def sweep(studio):
    return studio.sweep(
        ["first", "second"], k=2, outcomes=[("time", "event")], rankings=["sd"], counts=[20, 60]
    )


@pytest.fixture(scope="package")
def long_names(studio):
    """Named subtypes of a cohort in which samples, groups and columns differ only late in their names."""
    values, clinical = cohort(2)
    samples = [f"Patient_{row // 2:02}_{('pre', 'post')[row % 2]}" for row in range(40)]
    clinical = clinical[["time", "event"]].set_axis(samples)
    clinical[LONG_COLUMN] = np.resize(["Her2", "LumA", "LumB"], 40)
    clinical["batch"] = np.resize([20240115, 20240116], 40)
    studio.import_dataset("long", values.set_axis(samples, axis=1), species="human", clinical=clinical)
    return studio.name_groups(
        studio.subtypes("long", count=100, k=2, stability=True), dict(enumerate(LONG_GROUPS, 1))
    )


@pytest.fixture(scope="package")
def report_of(tmp_path_factory):
    """The file of a result's report, which is written once."""
    folder = tmp_path_factory.mktemp("reports")

    def written(result):
        path = folder / f"{result.id}.html"
        # An enrichment is not stored, and its id is only its kind.
        return path if path.exists() and result.id != result.kind else result.report(path)

    return written


@pytest.fixture
def opened(browser, report_of):
    """Opens a result's report. The test fails if the page logs anything or asks the network for anything."""
    page = browser.new_page(viewport={"width": 1366, "height": 720}, reduced_motion="reduce", has_touch=True)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.set_default_timeout(15_000)
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))

    def open_report(result, fragment=""):
        page.goto("about:blank")
        page.goto(report_of(result).as_uri() + fragment)
        page.wait_for_selector("body[aria-busy=false]")
        return page

    yield open_report
    page.close()
    assert not trouble
