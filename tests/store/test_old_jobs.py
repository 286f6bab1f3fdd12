"""Requests as a format 1 store holds them in its queue."""

from cleanclust_server.jobs.tasks.ingest_genes import IngestGenes
from cleanclust_server.jobs.tasks.ingest_go import IngestGo


def test_a_single_species_or_none_is_read_as_a_list():
    assert IngestGo.model_validate_json('{"species": 10090}').species == (10090,)
    assert IngestGenes.model_validate_json('{"species": 9606}').species == (9606,)
    assert IngestGenes.model_validate_json('{"species": null}').species == ()
