import pytest

from tests.shared import shared


def _counts(lab, name):
    counts, samples = shared(f"cohorts/{name}.counts.tsv.gz"), shared(f"cohorts/{name}.samples.tsv")
    return lab.import_dataset(
        f"changes-{name}", counts, species="human", transform="counts", clinical=samples
    )


@pytest.fixture(scope="session")
def airway(human_lab):
    return _counts(human_lab, "airway")


@pytest.fixture(scope="session")
def lcl(human_lab):
    return _counts(human_lab, "lcl")


@pytest.fixture(scope="session")
def scanb(human_lab):
    values, clinical = shared("cohorts/scanb.expression.tsv.gz"), shared("cohorts/scanb.clinical.tsv")
    return human_lab.import_dataset("changes-scanb", values, species="human", clinical=clinical)


@pytest.fixture(scope="session")
def dex(human_lab, airway):
    return human_lab.differential(airway, by="dex", reference="control", covariates=["cell"])
