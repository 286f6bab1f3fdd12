"""Queries on the annotation tables."""

import pandas as pd

from .database import Database
from .releases import Release


def ortholog_pairs(database: Database, release: Release, source: int, target: int) -> pd.DataFrame:
    """Every pair of a `source` and a `target` gene that share a group, as text, in the order of their ids."""
    sql = """
        WITH pairs AS (
            SELECT DISTINCT a.gene_id AS source_id, b.gene_id AS target_id
            FROM orthologs a JOIN orthologs b USING (release, group_id)
            WHERE release = ? AND a.taxon = ? AND b.taxon = ?
        )
        SELECT source_id::VARCHAR AS source, target_id::VARCHAR AS target
        FROM pairs ORDER BY source_id, target_id
    """
    with database.read() as cursor:
        return cursor.sql(sql, params=[release.number, source, target]).to_arrow_table().to_pandas()


def gene_details(
    database: Database, release: Release, gene_id: int
) -> tuple[str, str, list[tuple[str, int]]]:
    """A gene's description and type, and its names, each with its kind."""
    where = "WHERE release = ? AND gene_id = ?"
    described = database.rows(f"SELECT description, type FROM genes {where}", release.number, gene_id)
    names = database.rows(f"SELECT name, kind FROM gene_names {where} ORDER BY name", release.number, gene_id)
    description, kind = next(iter(described), ("", ""))
    return description, kind, names


def orthologs_of(database: Database, releases: list[Release], gene_id: int) -> list[tuple[int, int, int]]:
    """The release, taxon and id of each gene of another species that shares a group with this one."""
    sql = """
        SELECT DISTINCT release, b.taxon, b.gene_id
        FROM orthologs a JOIN orthologs b USING (release, group_id)
        WHERE list_contains(?::INTEGER[], release) AND a.gene_id = ? AND b.taxon != a.taxon ORDER BY 2, 3, 1
    """
    return database.rows(sql, [release.number for release in releases], gene_id)
