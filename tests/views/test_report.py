"""The reports in Chromium, against the client's own tables."""

import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.cluster.hierarchy import leaves_list, to_tree

from cleanclust.views.subjects.clustering import ClusteringView
from tests.views.names import FORMULA, MATHS, SCRIPT
from tests.views.pages import cells, copied, probed, shown


def selected(page):
    return int(page.locator("#branch").inner_text().removeprefix("Branch "))


def assert_lists_terms(page, terms):
    table = shown(page, "terms")
    table.index = table["Set"].str.split(" · ").str[-1].str.split("\n").str[0]
    assert sorted(table.index) == sorted(terms["set_id"])
    weak = 5 * terms.set_index("set_id")["score"][table.index] < terms["score"].max()
    behind = table["Set"].str.contains("\nlike ") | weak
    assert behind.is_monotonic_increasing
    assert table["q"][~behind].astype(float).is_monotonic_increasing
    table = table.loc[terms["set_id"]]
    assert table["Set"].str.split("\n").str[0].tolist() == terms["name"].tolist()
    assert table["Genes"].tolist() == [
        f"{a}/{b}" for a, b in zip(terms["overlap"], terms["size"], strict=True)
    ]
    np.testing.assert_allclose(table["Fold"].astype(float), terms["fold"], atol=0.051)
    np.testing.assert_allclose(table["q"].astype(float), terms["q"], rtol=0.051)


def test_it_opens_on_the_modules_and_says_where_they_came_from(opened, scores):
    page = opened(scores)
    table, modules = shown(page, "modules"), scores.modules
    assert len(table) == len(modules) >= 4
    assert table["Genes"].astype(int).tolist() == modules["size"].tolist()
    np.testing.assert_allclose(table["Module q"].astype(float), modules["module_q"], rtol=0.051)
    np.testing.assert_allclose(table["q"].astype(float), modules["q"], rtol=0.051)
    for text, core, module in zip(table["Module"], table["Core genes"], modules.itertuples(), strict=True):
        assert text.startswith(f"{module.label} {module.set_id}")
        terms = scores.terms(module.node).query(
            "collection == @module.collection and set_id != @module.set_id"
        )
        strong = terms["name"][(terms["q"] <= 0.05) & (terms["score"] >= module.score / 5)]
        named = list(filter(None, text.partition("\n")[2].split(" · ")))
        assert len(named) == min(2, len(strong))
        assert set(named) <= set(strong)
        assert core == ", ".join(module.core[:6])
    about = page.locator(".about").inner_text()
    assert all(text in about for text in [*scores.notes, "first@1", "terms@1", "paths@1", "pearson"])

    page.select_option("#module-filter", label="paths")
    assert len(shown(page, "modules")) == len(scores.nodes.query("module and collection == 'paths'"))
    assert page.locator("img").count() == 0


def test_a_set_links_to_its_own_page_if_that_is_on_the_web(opened, studio, scores, tmp_path):
    links = ["https://example.org/set?a=1", "javascript:alert(1)", "ftp://example.org/set"]
    blocks = ("\t".join(f"g{30 * block + i}" for i in range(30)) for block in (1, 2, 3))
    lines = [f"set{n}\t{link}\t{genes}\n" for n, (link, genes) in enumerate(zip(links, blocks, strict=True))]
    (tmp_path / "linked.gmt").write_text("".join(lines))
    studio.import_sets("linked", tmp_path / "linked.gmt", species="human")
    page = opened(studio.clean(scores.clustering, "linked"))
    assert len(shown(page, "modules")) == 3
    assert [a.get_attribute("href") for a in page.locator("#modules a").all()] == links[:1]
    listed = [f"g{number}" for number in range(30, 120)]
    page = opened(studio.enrich(listed, "linked", background="first", max_q=1))
    assert [a.get_attribute("href") for a in page.locator("table a").all()] == links[:1]
    assert set(shown(page, "sets")["Set"]) == {"set0", *links[1:]}


@pytest.mark.parametrize(
    ("center", "scale", "label"),
    [
        (True, False, "Centred expression"),
        (False, False, "Expression"),
        (False, True, "Expression over its sd"),
    ],
)
def test_the_heat_map_says_what_its_values_are(studio, center, scale, label):
    assert ClusteringView(studio.cluster("first", center=center, scale=scale)).heat_map().value_label == label


def test_a_module_zooms_to_its_sets_and_a_set_marks_its_genes(opened, scores):
    page, module = opened(scores), scores.modules.iloc[2]
    page.locator("#modules tbody tr").nth(2).locator("td").last.click()
    terms = scores.terms(module["node"])
    assert selected(page) == module["node"]
    assert_lists_terms(page, terms)
    assert set(cells(page)["title"]) <= set(module["genes"])

    term = terms.iloc[-1]
    row = page.locator("#terms tr", has_text=term["set_id"])
    assert row.locator("a").get_attribute("href").endswith(f"/{term['set_id']}")
    row.locator("td").last.click()
    expect(page.locator("#marked-count")).to_contain_text(f"{term['overlap']} of its {term['size']} genes")
    page.click("#terms th:has-text('Fold') button")
    assert shown(page, "terms")["Fold"].astype(float).is_monotonic_decreasing
    page.click("#genes-tab")
    listed = shown(page, "genes")
    assert sorted(page.locator("#genes .member").all_inner_texts()) == sorted(term["genes"])
    assert len(listed) == module["size"]

    assert sorted(copied(page, page.locator("#copy").click).split("\n")) == sorted(module["genes"])


def test_saved_genes_are_the_branch_with_its_scores(opened, scores):
    module = next(module for module in scores.modules.itertuples() if FORMULA in module.genes)
    page = opened(scores, f"#node={module.node}")
    with page.expect_download() as download:
        page.click("#save")
    saved = pd.read_csv(io.StringIO(download.value.path().read_text()), sep="\t", index_col="id")
    assert f"'{FORMULA}" in saved.index
    saved, columns = saved.rename({f"'{FORMULA}": FORMULA}), ["clean", "clean_q", "cwclean"]
    assert sorted(saved.index) == sorted(module.genes)
    np.testing.assert_allclose(saved[columns], scores.genes.loc[saved.index, columns], rtol=1e-5)


def test_a_click_on_a_branch_selects_the_one_that_the_tooltip_names(opened, scores):
    page = opened(scores)
    branches = probed(page, np.linspace(0.06, 0.17, 8), np.linspace(0.2, 0.85, 12)).dropna(subset="q")
    branch = branches.iloc[len(branches) // 2]
    node = int(branch["title"].removeprefix("Branch "))
    page.mouse.click(branch["clientX"], branch["clientY"])
    assert selected(page) == node
    assert branch["Size"] == page.inner_text("#branch-size") == f"{len(scores.cluster(node))} genes"
    assert_lists_terms(page, scores.terms(node))


def test_cells_and_bars_show_the_values_of_their_genes(opened, scores, studio):
    matrix, clinical = scores.clustering.matrix, studio.dataset("first").clinical
    page = opened(scores, f"#node={scores.modules['node'].iloc[0]}")
    seen = cells(page).query("Value != 'missing'")
    right = np.array([matrix.loc[place] for place in zip(seen["title"], seen["Sample"], strict=True)])
    np.testing.assert_allclose(seen["Value"].astype(float), right, atol=0.0051)
    assert seen[SCRIPT].tolist() == clinical.loc[seen["Sample"], SCRIPT].tolist()
    strong = abs(right) > 0.3
    assert strong.sum() > 50
    assert (np.sign(seen["redness"]) == np.sign(right))[strong].mean() > 0.9  # a point may lie on an edge
    by_place = seen.sort_values("clientX")["Sample"].unique().tolist()
    in_order = matrix.columns[leaves_list(scores.clustering.sample_linkage)]
    assert by_place == [sample for sample in in_order if sample in by_place]

    bars = probed(page, np.linspace(0.18, 0.28, 8), np.linspace(0.3, 0.7, 8)).dropna(subset="CLEAN, paths")
    genes = scores.genes.loc[bars["title"]]
    verdicts = np.where(genes["clean_q_paths"] <= 0.05, "significant", "not significant")
    assert len(bars) >= 8
    assert bars["CLEAN, paths"].tolist() == list(map("{:.2f}, {}".format, genes["clean_paths"], verdicts))

    page.locator("#contrast").fill("2")
    assert cells(page)["redness"].abs().mean() > 1.2 * seen["redness"].abs().mean()


def test_search_finds_a_gene_or_a_set_in_its_most_enriched_branch(opened, scores):
    page, terms = opened(scores), scores.all_terms
    page.fill("#search", "G77")
    page.keyboard.press("Enter")
    holding = terms[[("g77" in scores.cluster(node).index) for node in terms["node"]]]
    assert terms.query(f"node == {selected(page)}")["score"].max() == holding["score"].max()
    assert "gene=g77" in page.url

    page.keyboard.press("/")
    page.keyboard.type("hsa00002")
    page.click("#matches [role=option]")
    own = terms.query("set_id == 'hsa00002'").set_index("node")["score"]
    assert own[selected(page)] == own.max()
    expect(page.locator("#marked-name")).to_have_text(MATHS)

    page.fill("#search", "</script>")
    assert page.locator("#matches [role=option]").first.inner_text().startswith(SCRIPT)
    page.fill("#search", "no such thing")
    expect(page.locator("#matches")).to_have_text("No gene or enriched set matches")


def test_keys_walk_the_tree_and_the_address_keeps_the_selection(opened, scores):
    nodes = to_tree(scores.clustering.linkage, rd=True)[1]
    parent = next(node for node in nodes[300:-1] if node.left.count > node.right.count > 1)
    page = opened(scores, f"#node={parent.right.id}")
    page.focus("#figure")
    for key, node in ("Up", parent.left), ("Down", parent.right), ("Left", parent), ("Right", parent.left):
        page.keyboard.press(f"Arrow{key}")
        assert selected(page) == node.id
    page.go_back()
    expect(page.locator("#branch")).to_have_text(f"Branch {parent.id}")

    page.keyboard.press("Home")
    everything = cells(page)["title"].tolist()
    page.keyboard.press("+")
    assert cells(page)["title"].tolist() != everything
    page.keyboard.type("nnnp")
    page.reload()
    module = scores.modules.iloc[1]
    expect(page.locator("#branch")).to_have_text(f"Branch {module['node']}")
    expect(page.locator("#terms .picked")).to_contain_text(module["set_id"])
    expect(page.locator("#notice")).to_be_hidden()
    expect(opened(scores, "#node=9999&set=%&gene=none").locator("#branch")).to_have_text("Whole tree")
    expect(page.locator("#notice")).to_contain_text("node 9999 and set % and gene none")


def test_a_flat_partition_shows_each_cluster_with_its_own_sets(opened, flat_scores):
    page, module = opened(flat_scores), flat_scores.modules.iloc[0]
    page.locator("#inner-modules tbody td").nth(1).click()
    label = flat_scores.clustering.labels[module["genes"][0]]
    expect(page.locator("#branch")).to_have_text(f"Cluster {module['node']}: {label}")
    assert f"#node={module['node']}&" in page.url
    assert_lists_terms(page, flat_scores.terms(module["node"]))
    assert set(cells(page)["title"]) <= set(module["genes"])


def test_scores_without_a_module_and_a_bare_clustering_still_have_their_heat_map(opened, studio, scores):
    for result in studio.clean(scores.clustering, sets=["terms"], max_q=1e-200), scores.clustering:
        page = opened(result)
        assert page.locator("#modules").count() == 0
        assert cells(page)["title"].nunique() == 12


def test_survival_shows_its_tests_and_the_samples_by_group(opened, fit, groups):
    page = opened(fit)
    headlines = page.locator(".headlines dd").all_inner_texts()
    assert list(map(float, headlines[:2])) == pytest.approx([fit.logrank_p, fit.cox_p], rel=0.051)
    assert shown(page, "groups")["Events"].astype(int).tolist() == fit.groups["events"].tolist()
    assert (
        shown(page, "samples").set_index("Sample")["Group"].astype(int).to_dict() == groups.labels.to_dict()
    )
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 7

    seen = cells(page).query("Value != 'missing'").sort_values("clientX")
    assert seen["Group"].astype(int).tolist() == groups.labels[seen["Sample"]].tolist()
    assert (seen["Group"] != seen["Group"].shift()).sum() == seen["Group"].nunique()
    values = groups.expression.T
    z = (values - values.mean()) / values.std()
    right = [z.loc[place] for place in zip(seen["Sample"], seen["title"], strict=True)]
    np.testing.assert_allclose(seen["Value"].astype(float), right, atol=0.0051)
    assert "survival (columns time and event, unit not stated)" in page.inner_text("header p")
    assert shown(opened(groups), "groups")["Samples"].astype(int).tolist() == groups.groups["size"].tolist()


def test_a_validation_shows_the_tests_of_the_second_cohort(opened, studio, groups):
    validation = studio.validate(groups, "second", time="time", event="event")
    page = opened(validation)
    assert "first@1 held in second@1" in page.inner_text("header p")
    table, earlier = shown(page, "cohorts"), studio.survival(groups, time="time", event="event")
    assert table["Samples in first@1"].astype(int).tolist() == groups.groups["size"].tolist()
    assert table["Events in first@1"].astype(int).tolist() == earlier.groups["events"].tolist()
    assert table["Events in second@1"].astype(int).sum() == validation.survival.summary["events"]
    headlines = page.locator(".headlines dd").all_inner_texts()
    assert list(map(float, headlines[:2])) == pytest.approx(
        [validation.fit_p, validation.outcome_p], rel=0.051
    )
    listed = pd.to_numeric(shown(page, "samples")["Group"], errors="coerce")
    np.testing.assert_array_equal(listed, validation.labels.astype(float))


def test_the_page_survives_a_window_with_no_room(opened, scores):
    page = opened(scores)
    size = page.viewport_size
    for viewport in {"width": 1, "height": 1}, {"width": 320, "height": 200}, size:
        page.set_viewport_size(viewport)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert cells(page)["title"].nunique() == 12


def test_the_policy_lets_only_our_script_run(opened, scores):
    policy = opened(scores).locator("meta[http-equiv]").get_attribute("content")
    assert re.search(r"^default-src 'none'; script-src 'sha256-[^']+';", policy)


def test_a_sweep_lists_every_combination(opened, sweep):
    page = opened(sweep)
    listed = shown(page, "all")["Adjusted p"].replace("\N{EN DASH}", "nan").astype(float)
    right = sweep.table["p_adjusted"].sort_values().to_numpy(float, na_value=np.nan)
    np.testing.assert_allclose(listed, right, rtol=0.051)
    assert shown(page, "best")["Method"].tolist() == sweep.table.query("best")["method"].tolist()


def test_a_comparison_has_one_heat_map_across_the_cohorts(opened, comparison):
    page = opened(comparison)
    pairs = shown(page, "pairs")
    np.testing.assert_allclose(
        pairs["Correlation"].astype(float), comparison.pairs["correlation"], atol=0.0051
    )
    np.testing.assert_allclose(
        pairs["With ids shuffled"].replace("", "nan").astype(float),
        comparison.pairs["baseline_odds_ratio"],
        rtol=0.051,
    )
    expect(page.locator("#branch-size")).to_have_text(f"{len(comparison.significant())} genes")
    seen = cells(page).query("Value != 'missing'")
    assert seen["Dataset"].nunique() == 2
    for name, samples in seen.sort_values("clientX").groupby("Dataset")["Sample"]:
        assert comparison.profiles[name].mean()[samples].is_monotonic_increasing
    places = zip(seen["title"], zip(seen["Dataset"], seen["Sample"], strict=True), strict=True)
    right = [comparison.profiles.loc[gene][sample] for gene, sample in places]
    np.testing.assert_allclose(seen["Value"].astype(float), right, atol=0.0051)


def test_a_clean_report_loads_no_heavy_library():
    heavy = "{'scipy', 'numba', 'matplotlib', 'xlsxwriter'} & set(sys.modules)"
    code = f"import sys, cleanclust.views.subjects.clean, cleanclust.views.treeview; assert not {heavy}"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_modules_show_their_trait_and_hazard_ratio(opened, scores):
    table, modules = shown(opened(scores), "modules"), scores.module_traits
    assert SCRIPT in set(modules["trait"])
    for follows, ratio, module in zip(
        table["Follows"], table["Hazard ratio"], modules.itertuples(), strict=True
    ):
        assert follows.startswith(module.trait)
        assert ("not significant" in follows) == (module.trait_q > 0.05)
        assert ratio.startswith(f"{module.hazard_ratio:.2f}")
    np.testing.assert_allclose(table["p random"].astype(float), modules["p_random"], rtol=0.051)
