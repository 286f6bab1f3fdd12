import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

from cleanclust.errors import InvalidInput, NotApplicable, NotFound
from tests.shared import shared
from tests.views.names import FORMULA, SCRIPT


def distances(linkage, names):
    square = pd.DataFrame(squareform(cophenet(linkage)), names, names)
    return square.sort_index().sort_index(axis=1)


def leaves_by_node(cdt, gtr):
    table = pd.read_csv(cdt, sep="\t", index_col="GID", quoting=3)
    under = {key: {name} for key, name in table["UNIQID"].items()}
    for node, left, right, _ in map(str.split, gtr.read_text().splitlines()):
        under[node] = under[left] | under[right]
    return under


def test_parquet_is_the_table_and_tsv_differs_only_by_defusing_formulas(scores, tmp_path):
    right = scores.genes.reset_index()
    pd.testing.assert_frame_equal(pd.read_parquet(scores.export(tmp_path / "a.parquet", "genes")), right)
    text = pd.read_csv(scores.export(tmp_path / "new" / "a.tsv", "genes"), sep="\t")
    assert text["id"].tolist() == right["id"].replace(FORMULA, f"'{FORMULA}").tolist()
    pd.testing.assert_frame_equal(text.filter(like="clean"), right.filter(like="clean"))
    modules = pd.read_parquet(scores.export(tmp_path / "a.parquet"))
    assert list(map(list, modules["genes"])) == list(map(list, scores.modules["genes"]))


def test_a_workbook_holds_names_as_text_and_numbers_as_numbers(scores, tmp_path):
    book = openpyxl.load_workbook(scores.export(tmp_path / "a.xlsx"))
    assert book.sheetnames == ["modules", "genes", "terms", "universes", "summary", "methods", "about"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert book["terms"].max_row - 1 == sum(len(scores.terms(node)) for node in scores.modules["node"])
    header, *rows = book["genes"].values
    genes = pd.DataFrame(rows, columns=header).set_index("id")
    assert genes.index.tolist() == scores.genes.index.tolist()
    np.testing.assert_allclose(genes["clean"], scores.genes["clean"], rtol=1e-14)
    assert set(scores.notes) <= {row[2] for row in book["about"].values}


def test_every_table_of_every_result_exports(scores, fit, groups, sweep, comparison, tmp_path):
    for result in scores, scores.clustering, fit, groups, sweep, comparison:
        assert len(openpyxl.load_workbook(result.export(tmp_path / "a.xlsx")).sheetnames) > 1
        for table in result.table_names:
            text = pd.read_csv(result.export(tmp_path / "a.tsv", table), sep="\t")
            assert text.shape == pd.read_parquet(result.export(tmp_path / "a.parquet", table)).shape
            assert table == "at_risk" or len(text) == len(result.read(table))  # that one is made wide


def test_workbooks_hold_the_tests_of_survival(studio, groups, fit, tmp_path):
    book = openpyxl.load_workbook(fit.export(tmp_path / "a.xlsx"))
    assert dict(book["summary"].values)["logrank_p"] == pytest.approx(fit.logrank_p)
    validation = studio.validate(groups, "second", time="time", event="event")
    book = openpyxl.load_workbook(validation.export(tmp_path / "a.xlsx"))
    assert dict(book["summary"].values)["outcome_p"] == validation.outcome_p
    assert dict(book["survival tests"].values)["cox_p"] == pytest.approx(validation.survival.cox_p)
    assert book["survival curves"].max_row == len(validation.survival.curves) + 1


def test_modules_export_as_sets_that_import(studio, scores, tmp_path):
    studio.import_sets("modules", scores.export(tmp_path / "modules.gmt"), species="human")
    again = studio.gene_sets("modules", species="human").groupby("set_id")["gene_id"].agg(set)
    assert again.to_dict() == {
        f"{m.collection}_node{m.node}": set(m.genes) for m in scores.modules.itertuples()
    }


def test_a_failed_export_says_why_and_leaves_the_old_file(scores, fit, tmp_path):
    old = tmp_path / "old.tsv"
    old.write_text("kept")
    with pytest.raises(NotFound, match="'gene' is not one of modules, genes"):
        scores.export(old, "gene")
    with pytest.raises(InvalidInput, match=r"does not end in one of \.tsv"):
        scores.export(tmp_path / "a.doc")
    with pytest.raises(InvalidInput, match="Cannot write"):
        scores.export(old / "a.tsv")
    with pytest.raises(NotApplicable, match="GMT holds gene lists"):
        fit.export(tmp_path / "a.gmt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_treeview_files_read_back_as_the_same_trees_and_scores(studio, scores, tmp_path):
    tree = scores.clustering
    cdt, gtr, atr, _ = scores.to_treeview(tmp_path)
    values = studio.import_dataset("again", cdt, species="human").expression
    pd.testing.assert_frame_equal(values.reindex_like(tree.matrix), tree.matrix, rtol=1e-5)
    again = studio.import_clustering("again", cdt=cdt, gtr=gtr, atr=atr)
    pd.testing.assert_frame_equal(distances(again.linkage, again.ids), distances(tree.linkage, tree.ids))
    pd.testing.assert_frame_equal(*(distances(t.sample_linkage, t.matrix.columns) for t in (again, tree)))
    rescored = studio.clean(again, sets=["terms", "paths"], cluster_size=(10, 100), permutations=0)
    np.testing.assert_allclose(rescored.genes["clean"][tree.ids], scores.genes["clean"])


@pytest.mark.parametrize("which", ["scores", "flat_scores"])
def test_the_fni_counts_the_genes_under_the_gtr_nodes(which, request, studio, tmp_path):
    scores = request.getfixturevalue(which)
    cdt, gtr, *_, fni = scores.to_treeview(tmp_path)
    under, table = leaves_by_node(cdt, gtr), pd.read_csv(fni, sep="\t", quoting=3)
    assert " ".join(table.columns) == (
        "NodeID CategoryType CategoryID CategoryDescription "
        "nGenesInCategory nAllGenesInCategory FisherFDR logOR"
    )
    np.testing.assert_allclose(table["FisherFDR"], scores.all_terms["q"], rtol=1e-5)
    for collection, rows in table.groupby("CategoryType"):
        sets = studio.gene_sets(collection, species="human").groupby("set_id")["gene_id"].agg(set)
        universe = set.union(*sets)
        for row in rows.itertuples():
            cluster, members = under[row.NodeID] & universe, sets[row.CategoryID]
            a, b, c, d = map(
                len, [cluster & members, cluster - members, members - cluster, universe - cluster - members]
            )
            assert (row.nGenesInCategory, row.nAllGenesInCategory) == (a, a + c)
            assert row.logOR == pytest.approx(np.log((a + 1) * (d + 1) / ((b + 1) * (c + 1))), rel=1e-5)


def test_a_tree_from_cluster_3_imports_and_exports_with_its_clusters(studio, tmp_path):
    cdt, gtr, atr = (shared(f"formats/treeview/spellman.{suffix}") for suffix in ("cdt", "gtr", "atr"))
    assert studio.import_dataset("spellman", cdt, species=4932).expression.shape == (97, 60)
    tree = studio.import_clustering("spellman", cdt=cdt, gtr=gtr, atr=atr)
    assert (tree.linkage[-1, 2], tree.sample_linkage[-1, 2]) == pytest.approx((1.382232, 1.176313))
    ours = leaves_by_node(*tree.to_treeview(tmp_path)[:2])
    assert len(ours["NODE96X"]) == 97
    assert ours["NODE1X"] == set(pd.read_csv(cdt, sep="\t", index_col="GID")["YORF"][["GENE9X", "GENE8X"]])


def test_results_show_as_tables_in_a_notebook(scores, groups, fit, sweep, comparison):
    for result in scores, scores.clustering, groups, fit, sweep, comparison:
        html = result._repr_html_()
        assert "<table" in html
        assert SCRIPT not in html
    assert "&lt;/script&gt;" in scores._repr_html_()


def test_named_groups_keep_the_order_of_their_numbers(studio):
    order = ["luminal", "basal", "3"]
    named = studio.name_groups(studio.subtypes("first", count=60, k=3), {1: "luminal", 2: "basal"})
    fit = studio.survival(named, time="time", event="event")
    for table in (named.table_one(), fit.table_one()):
        assert list(table.columns[3:6]) == order
        assert table[order].iloc[0].astype(int).tolist() == named.groups["size"].tolist()
    assert fit._view().sheets()["groups"]["group"].tolist() == order
    markers = studio.markers(named).table
    assert markers["group"].unique().tolist() == order
    assert markers["id"].tolist() == studio.markers(named.source("original")).table["id"].tolist()
