"""The first page, the search, and the files that the portal shares with the reports."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, render_template, request, send_from_directory

from ... import views
from ...errors import InvalidInput, NotFound
from ...v1 import job_pb2, lookup_pb2
from .. import catalog
from ..visitor import me

pages = Blueprint("home", __name__)
_FEW = 8
_FOUND = 20


@pages.get("/")
def home() -> str:
    jobs = me().call(job_pb2.ListJobsRequest, active=True).jobs
    return render_template(
        "home.html",
        datasets=catalog.releases("dataset", most=_FEW).releases,
        collections=catalog.releases("sets", most=_FEW).releases,
        gene_tables=catalog.releases("genes", most=1).releases,
        results=catalog.results(2 * _FEW).results,
        jobs=[job for job in jobs if job.created_by == me().status.user],
    )


@pages.get("/search")
def search() -> Any:
    if not (words := request.args.get("q", "").strip()[:200]):
        return redirect("/")
    genes, sets = [], []
    for species in catalog.species():
        genes += [(species, *gene) for gene in _genes(words, species)]
        with suppress(NotFound):
            found = me().call(lookup_pb2.ListSetsRequest, words=words, species=species, page_size=1000).sets
            sets += [(species, one) for one in found]
    sets.sort(key=lambda found: len(found[1].name))  # The closest match has the fewest other words.
    return render_template(
        "search.html",
        words=words,
        genes=genes,
        sets=sets[: 5 * _FOUND],
        more_sets=len(sets) > 5 * _FOUND,
        datasets=catalog.releases("dataset", most=_FOUND, search=words),
        collections=catalog.releases("sets", most=_FOUND, search=words).releases,
        results=catalog.results(_FOUND, search=words),
    )


@pages.get("/shared/<name>")
def shared(name: str) -> Any:
    if not name.endswith((".css", ".js")):
        raise NotFound("There is no such file.")
    return send_from_directory(Path(views.__file__).with_name("page"), name)


def _genes(words: str, species: str) -> list[tuple[str, str]]:
    """The id and symbol of each gene that the words could mean."""
    try:
        [one] = me().call(lookup_pb2.MapIdsRequest, ids=[words], species=species).ids
    except InvalidInput:
        return []
    except NotFound:  # With no gene table, ids match as they are written.
        with suppress(NotFound, InvalidInput):
            return [(me().lab.gene(words, species=species).gene_id, words)]
        return []
    found = (
        me().call(lookup_pb2.MapIdsRequest, ids=one.candidates, species=species).ids
        if one.candidates
        else [one]
    )
    return [(gene.gene_id, gene.symbol) for gene in found if gene.gene_id]
