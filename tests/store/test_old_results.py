"""Results of the first format, which lack what was added since, can still be shown and built on."""

from collections import defaultdict
from contextlib import closing, suppress

import pytest

import cleanclust
from cleanclust_server.jobs.task import task_type
from cleanclust_server.store.schema import open_database
from tests.store.contents import attributes, expected, records, unpack


@pytest.fixture(scope="module")
def old_lab(tmp_path_factory):
    with cleanclust.connect(unpack(1, tmp_path_factory.mktemp("old") / "lab.duckdb")) as lab:
        yield lab


@pytest.fixture(scope="module")
def stored(old_lab):
    return records(old_lab)


@pytest.fixture(scope="module")
def results(stored):
    return [record for record in stored if isinstance(record, cleanclust.Result)]


def of_kind(results, *kinds):
    return [result for result in results if result.kind in kinds]


def test_each_gives_its_repr_and_attributes(stored):
    given = defaultdict(set)
    for record in stored:
        assert getattr(record, "label", record.id) in repr(record)
        for name in attributes(record):
            with suppress(cleanclust.NotApplicable, cleanclust.NotFound):  # Such as the chains of a tree.
                getattr(record, name)
                given[type(record).__name__].add(name)
    for kind, names in expected(1)["attributes"].items():
        assert not set(names.split()) - given[kind], kind


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_each_gives_its_report_figures_and_exports(results, tmp_path, whole):
    for result in results if whole else {result.kind: result for result in results[::-1]}.values():
        assert result.id in result._repr_html_()
        assert result.id in result.report(tmp_path / "report.html").read_text(encoding="utf-8")
        for suffix in ("tsv", "parquet", "xlsx") if whole else ("tsv",):
            assert result.export(tmp_path / f"table.{suffix}").stat().st_size
        if whole:
            figures, drawn = result._view().figures, []
            for kind in figures:
                with suppress(cleanclust.NotApplicable):  # Such as the gap curve of a fixed k.
                    drawn.append(result.plot(tmp_path / "figure.svg", kind))
            assert drawn or not figures or result.parameters.get("assign_only"), result
            with suppress(cleanclust.NotApplicable):
                assert result.to_treeview(tmp_path)
            with suppress(cleanclust.NotApplicable):
                assert result.export(tmp_path / "lists.gmt").exists()


def test_clusterings_and_scores_serve_as_inputs(old_lab, results):
    for clustering in of_kind(results, "cluster", "import_clustering"):
        assert old_lab.clean(clustering, sets=["small"], permutations=0).genes["clean"].max() > 0
    scores = of_kind(results, "clean")
    new = old_lab.clean(scores[0].clustering, sets=["small"], permutations=20)
    assert old_lab.compare([*scores[:4], new]).pairs["a"].nunique() == 4
    assert scores[1].id in old_lab.candidates(scores[:2]).inputs
    assert len(old_lab.informative_genes(scores[:2], label="arm").table)


def test_groups_serve_as_inputs(old_lab, results):
    for groups in of_kind(results, "subtypes", "validate"):
        assert 0 < old_lab.survival(groups).logrank_p <= 1
        assert len(old_lab.markers(groups).table)
    for groups in of_kind(results, "subtypes"):
        again = old_lab.subtypes("small", **{key: groups.parameters[key] for key in ("count", "k", "method")})
        old, new = (old_lab.validate(one, "other", time="time", event="event") for one in (groups, again))
        assert (old.fit_p, old.labels.count()) == (new.fit_p, new.labels.count())


def test_the_look_ups_find_them(old_lab, results):
    found = old_lab.gene("g0", species="human")
    assert {"clean", "subtypes", "markers"} <= set(found.results["kind"])
    assert {"significant", "in a module", "chosen", "marker"} <= set(found.results["what"])
    assert found.orthologs["gene_id"].tolist()[0] == "900"
    assert "small@2" in found.datasets["dataset"].tolist()
    assert "clean" in old_lab.gene_set("set0", "small").results["kind"].tolist()
    assert {result.id for result in results} <= set(old_lab.results(since="2020-01-01")["id"])
    assert len(old_lab.results("validate", dataset="other", by="ben")) >= 2


def test_the_requests_of_their_jobs_are_still_valid(tmp_path):
    with closing(open_database(unpack(1, tmp_path / "lab.duckdb"), copy_first=False)) as database:
        for kind, request in database.rows("SELECT kind, request FROM jobs WHERE request != ''"):
            assert task_type(kind).model_validate_json(request).kind == kind
