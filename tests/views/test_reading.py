"""What a reader does with any report: its tables, the keyboard, small screens, long names and paper."""

import io
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cleanclust.spreadsheets import FORMULA
from tests.views.names import LONG_COLUMN, LONG_GROUPS, SCRIPT
from tests.views.pages import cells, copied, pdf_text, probed, shown

STOP = "(document.activeElement.closest('table')?.parentNode ?? document.activeElement).id"
WIDTHS = (768, 1024, 1280)
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def markers(studio, groups):
    return studio.markers(groups, top=300, sets=["terms"])


@pytest.fixture(scope="module")
def validation(studio, groups):
    return studio.validate(groups, "second", time="time", event="event")


@pytest.fixture(scope="module")
def candidates(studio, scores):
    return studio.candidates([scores])


@pytest.fixture(scope="module")
def informative(studio, scores):
    return studio.informative_genes([scores], label="event")


@pytest.fixture(scope="module")
def overview(studio):
    return studio.overview("first")


@pytest.fixture(scope="module")
def differential(studio):
    return studio.differential("first", by=SCRIPT)


@pytest.fixture(scope="module")
def ranked_sets(studio, differential):
    return studio.gsea(differential, ["terms"])


@pytest.fixture(scope="module")
def traits(studio, scores):
    return studio.traits(scores)


@pytest.fixture(scope="module")
def prognosis(studio):
    return studio.prognosis(["first", "second"])


def assert_on_screen(page, locator):
    box = locator.bounding_box()
    assert 0 <= box["x"] <= box["x"] + box["width"] <= page.viewport_size["width"]


@pytest.mark.parametrize(
    "name",
    [
        "scores",
        *(
            pytest.param(name, marks=slow)
            for name in (
                "fit",
                "sweep",
                "flat_scores",
                "long_names",
                "markers",
                "validation",
                "comparison",
                "candidates",
                "informative",
                "overview",
                "differential",
                "ranked_sets",
                "traits",
                "prognosis",
            )
        ),
    ],
)
def test_each_page_can_be_tabbed_through_fits_each_width_and_prints_whole(name, request, opened):
    result = request.getfixturevalue(name)
    page, stops = opened(result), []
    while "copy-methods" not in stops:
        assert len(stops) < 120
        page.keyboard.press("Tab")
        stops.append(page.evaluate(STOP))
    tables = page.locator(".rows:visible").evaluate_all("(all) => all.map((holder) => holder.id)")
    assert [stop for stop in stops if stop in tables] == tables
    assert copied(page, lambda: page.keyboard.press("Enter")) == result.methods()

    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert_on_screen(page, page.locator(".headlines dd").first)
        for menu in page.locator(".menu:visible").all():
            menu.locator("summary").click()
            assert_on_screen(page, menu.locator("> :last-child"))
            page.keyboard.press("Escape")
            expect(menu.locator("> :last-child")).to_be_hidden()

    printed = pdf_text(page.pdf())
    assert page.inner_text("header p")[:30] in printed
    assert [
        count for count in page.locator(".bar .count:visible").all_inner_texts() if count not in printed
    ] == []
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    cut = (
        "(all) => all.filter((e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)"
    )
    assert (
        page.locator(".card, .rows").evaluate_all(f"(all) => ({cut})(all).map((e) => e.id || e.textContent)")
        == []
    )


def test_a_table_counts_filters_copies_saves_and_prints_all_its_rows(opened, markers):
    page, table = opened(markers), markers.table
    holder = page.locator("#markers")
    assert holder.locator("tbody tr").count() == len(table) > 134
    expect(holder.locator(".count")).to_have_text(f"{len(table)} rows")
    printed = pdf_text(page.pdf())
    assert all(f" {row.rank} {row.id} " in printed for row in table.itertuples() if row.id[0] == "g")

    text = copied(page, holder.get_by_text("Copy").click)
    np.testing.assert_allclose(
        pd.read_csv(io.StringIO(text), sep="\t")["Effect"], table["effect"], rtol=1e-12
    )
    with page.expect_download() as download:
        holder.get_by_text("Save").click()
    assert download.value.path().read_text() == text
    assert "\t'=1+1\t" in text
    assert f"/{FORMULA.pattern}/" in files("cleanclust.views").joinpath("page", "saving.js").read_text()

    holder.get_by_role("button", name="Rank").click()
    page.keyboard.press("ArrowDown")
    expect(holder.locator("tr:focus td").nth(1)).to_have_text("1")
    page.keyboard.press("End")
    expect(holder.locator("tr:focus td").nth(1)).to_have_text(str(table["rank"].max()))
    holder.get_by_label("What the columns mean").click()
    expect(holder.locator(".meanings")).to_contain_text("Hedges' g", use_inner_text=True)
    holder.get_by_label("Filter the rows").fill("G29")
    kept = table["id"].str.contains("g29").sum()
    assert len(shown(page, "markers")) == kept > 0
    expect(holder.locator(".count")).to_have_text(f"{kept} of {len(table)} rows")


def test_the_address_holds_the_whole_view_and_the_controls_follow_back(opened, scores):
    page = opened(scores)
    page.select_option("#measure", "cwclean")
    page.locator("#contrast").fill("1")
    page.click("#tracks summary")
    page.get_by_label("age", exact=True).uncheck()
    page.focus("#figure")
    page.keyboard.press("+")
    page.wait_for_url("**/*rows=*")
    seen, legend = cells(page)[["title", "redness"]], page.inner_text("#legend")
    page.reload()
    page.wait_for_selector("body[aria-busy=false]")
    pd.testing.assert_frame_equal(cells(page)[["title", "redness"]], seen)
    assert (page.input_value("#measure"), page.input_value("#contrast")) == ("cwclean", "1")
    assert page.inner_text("#legend") == legend
    page.go_back()
    expect(page.locator("#legend")).to_contain_text("age")
    page.go_back()
    expect(page.locator("#measure")).to_have_value("clean")
    expect(page.locator("#contrast")).to_have_value("0")


def test_search_ranks_sets_by_q_and_says_what_else_there_is(opened, scores):
    page = opened(scores)
    page.keyboard.type("/000")
    best = scores.all_terms.groupby("set_id")["score"].max()
    expect(page.locator("#matches")).to_contain_text(f"7 of {len(best)} are listed")
    page.get_by_text("Show more sets").click()
    details = pd.Series(page.locator("#matches small").all_inner_texts())
    assert len(details) == len(best)
    assert best[details.str.extract("/(.*),")[0]].round(4).is_monotonic_decreasing
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#marked")).to_be_visible()

    page.keyboard.type("/g77\n")
    expect(page.locator("#marked")).to_be_hidden()
    expect(page.locator("#genes .picked")).to_be_in_viewport()
    module = next(module for module in scores.modules.itertuples() if "g77" in module.genes)
    page.locator("#whereabouts").get_by_text(module.label).click()
    expect(page.locator("#branch")).to_have_text(f"Branch {module.node}")


def test_a_gene_that_was_filtered_out_is_said_to_be_so(opened, studio):
    tree = studio.cluster("first", top=200)
    page = opened(tree)
    page.fill("#search", tree.noted("below_top")["item"].iloc[-1])
    expect(page.locator("#matches > div").first).to_contain_text("outside the top 200 by standard deviation")


def test_a_numbered_cluster_has_one_number_everywhere(opened, studio):
    labels = pd.Series(np.repeat([12, 3, 7, 40, 5], 60), studio.dataset("first").expression.index)
    scores = studio.clean(studio.import_clustering("first", labels=labels), "terms", permutations=0)
    assert scores.cluster(12).index.tolist() == labels.index[:60].tolist()
    page = opened(scores, "#node=12")
    expect(page.locator("#branch")).to_have_text("Cluster 12")
    assert len(shown(page, "terms")) == len(scores.terms(12)) > 0
    assert scores.plot(node=12).axes[0].get_yticklabels()[-1].get_text() == "g59"


def test_long_names_stay_distinct_and_a_tap_shows_a_value(opened, long_names):
    page = opened(long_names)
    page.set_viewport_size({"width": 768, "height": 900})
    assert "20240115" in page.inner_text("#legend")
    cell = probed(page, [0.5], [0.5]).iloc[0]
    page.mouse.move(1, 1)
    page.touchscreen.tap(cell["clientX"], cell["clientY"])
    expect(page.locator("#tooltip")).to_contain_text(f"Value{cell['Value']}", use_inner_text=False)
    expect(page.locator("#tooltip")).to_be_visible()
    assert page.locator("#tooltip dd").nth(1).bounding_box()["height"] < 20
    assert_on_screen(page, page.locator("#tooltip"))

    with page.expect_download() as download:
        page.click("#save-figure")
    drawn = [text.text for text in ElementTree.parse(download.value.path()).iterfind(".//{*}text")]
    assert {*long_names.labels.index, *LONG_GROUPS, LONG_COLUMN} <= set(drawn)
    with page.expect_download() as download:
        page.locator(".save-figure").first.click()
    assert ElementTree.parse(download.value.path()).getroot().tag.endswith("svg")

    page.select_option("#crosstab-choice", LONG_COLUMN)
    counts = shown(page, "crosstab").set_index(LONG_COLUMN)[LONG_GROUPS].astype(int)
    np.testing.assert_array_equal(counts.T, long_names.crosstab(LONG_COLUMN))


def test_a_warning_stands_beside_the_number_to_quote(opened, studio, sweep):
    labels = pd.Series(["few"] * 3 + ["many"] * 37, studio.dataset("first").clinical.index)
    fit = studio.survival("first", labels=labels, time="time", event="event")
    note = fit.notes[fit.note_codes.index("small_groups")]
    expect(opened(fit).locator("header .warnings")).to_contain_text(note)
    assert shown(opened(sweep), "best").columns[0] == "Adjusted p"
