"""The portal's tasks, in a real browser, as each role does them."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

import cleanclust
from cleanclust.store_files import beside
from cleanclust.web.catalog import PAGE
from tests import small_lab
from tests.views.names import FORMULA, SCRIPT
from tests.views.pages import copied
from tests.web.acts import downloaded, error_at, follow, pick, post, press, shown_result


def search(page, words):
    page.get_by_label("Search").fill(words)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_reader_finds_a_gene_a_set_and_a_result(site, signed_in):
    page = signed_in("reader")
    search(page, "g3")
    follow(page, "g3")
    pick(page, "dataset", "small@1")
    pick(page, "column", "arm")
    ratio = site.lab.gene_prognosis("g3").cohorts.set_index("dataset")["hazard_ratio"]["small@1"]
    expect(page.locator("[data-part] tr", has_text="small@1")).to_contain_text(f"{ratio:.2f}")
    figure = downloaded(page, page.get_by_role("link", name="SVG")).decode()
    assert all(f"n = {count}" in figure for count in site.lab.dataset("small").clinical["arm"].value_counts())
    pick(page, "column", "time")
    assert "column=time" in page.url

    follow(page, SCRIPT)
    expect(page.get_by_role("heading", level=1)).to_have_text(SCRIPT)
    genes = [f"g{number}" for number in range(20)]
    ratio = site.lab.prognosis("small", up=genes, permutations=0).table["hazard_ratio"].item()
    expect(page.locator("[data-part] tr", has_text="small@1")).to_contain_text(f"{ratio:.2f}")
    page.locator("figure img").evaluate("image => image.decode()")

    search(page, "figure")
    follow(page, "Compare survival")
    expect(page.frame_locator("iframe").get_by_role("heading", level=1)).to_contain_text("small")


def test_a_reader_is_offered_nothing_that_they_cannot_do(site, signed_in):
    page, id = signed_in("reader"), site.lab.result("figure 2").id
    addresses = [
        "/",
        "/datasets",
        "/datasets/small",
        "/collections",
        "/collections/blocks",
        "/results",
        "/jobs",
    ]
    for address in [*addresses, f"/results/{id}", f"/results/{id}/details", "/search?q=s"]:
        assert (reply := page.request.get(address)).ok
        assert not re.search(r'"/new|"/admin|/labels"|/cancel"', reply.text()), address
    assert {page.request.get(address).status for address in ("/new", "/new/cluster", "/admin")} == {403}
    assert post(page, "/new/cluster", dataset="small").status == 403
    assert post(page, f"/results/{id}/labels", label="mine").status == 403
    assert post(page, "/admin/backup").status == 403


def test_a_listing_is_copied_and_saved_whole_and_jobs_name_their_datasets(site, signed_in):
    for _ in range(PAGE):
        site.lab.survival("small", by="arm")
    page = signed_in("reader", "/jobs")
    expect(page.locator("tbody tr").first).to_contain_text("small@1")
    text = copied(page, page.get_by_role("button", name="Copy").click)
    saved = downloaded(page, page.get_by_role("link", name="Save"))
    assert text == saved.decode()
    assert pd.read_csv(io.BytesIO(saved), sep="\t")["id"].tolist() == site.lab.jobs()["id"][::-1].tolist()
    for address, first in ("/results?q=figure", site.lab.result("figure 2").id), ("/datasets?q=sma", "small"):
        page.goto(address)
        _, row = downloaded(page, page.get_by_role("link", name="Save")).decode().splitlines()
        assert row.startswith(f"{first}\t")


def test_a_reader_enriches_a_list_and_sends_its_address(site, signed_in):
    page, genes = signed_in("reader", "/enrich"), [f"g{number}" for number in range(18)]
    text = ", ".join(genes[:5]) + ",\n" + ", ".join(genes[5:])
    page.get_by_label("Genes", exact=True).fill(text)
    page.get_by_label("blocks (81 sets)").check()
    press(page, "Find enriched sets")
    expect(error_at(page, "background")).to_be_visible()
    expect(page.get_by_label("Genes", exact=True)).to_have_value(text)
    page.select_option("#background", "small@1")
    press(page, "Find enriched sets")

    colleague = signed_in("analyst", page.url)
    expect(colleague.locator("[data-table] tbody tr").first).to_contain_text(SCRIPT)
    colleague.locator("figure img").evaluate("image => image.decode()")
    saved = pd.read_csv(
        io.BytesIO(downloaded(colleague, colleague.get_by_role("link", name="TSV"))), sep="\t"
    )
    table = site.lab.enrich(genes, "blocks", background="small").table
    pd.testing.assert_frame_equal(
        saved[["set_id", "overlap", "q"]], table[["set_id", "overlap", "q"]], check_dtype=False
    )
    follow(colleague, "Change the list")
    expect(colleague.get_by_label("Genes", exact=True)).to_have_value("\n".join(genes))
    assert "cut short" in colleague.request.get(page.url[:-9]).text()


def test_a_pasted_list_is_read_as_its_genes_and_a_pasted_table_is_refused(signed_in):
    page = signed_in("reader", "/enrich")

    def sent(genes):
        return post(page, "/enrich", genes=genes, sets="blocks", background="small@1").text()

    assert "Left out of your list: 7-Sep</p>" in sent("g1, g2, 7-Sep,\ng3, g4")
    for table in ('"gene","reads"\n"g1","891"\n"g2","699"', "gene,p\ng1,1e-5\ng2,2e-3", "1. g1\n2. g2"):
        assert "Paste only the genes" in sent(table)


def test_an_analyst_previews_corrects_and_imports(site, signed_in, tmp_path):
    values = 2 ** small_lab.expression(1)
    values.to_csv(tmp_path / "tpm.csv")
    small_lab.clinical().to_csv(tmp_path / "patients.csv")
    page = signed_in("analyst")
    follow(page, "Import a dataset")
    page.fill("#name", "uploaded")
    page.fill("#species", "human")
    page.set_input_files("#expression", tmp_path / "tpm.csv")
    page.set_input_files("#clinical", tmp_path / "patients.csv")
    press(page, "Preview")
    expect(error_at(page, "transform")).to_contain_text("do not look logged")
    page.select_option("#transform", "log2")
    press(page, "Preview again")
    expect(page.locator("#preview")).to_contain_text("event: numbers from 0 to 1 (40 of 40 samples)")
    assert "uploaded" not in set(site.lab.datasets()["name"])
    press(page, "Import")
    page.wait_for_url("**/datasets/uploaded@1")
    dataset = site.lab.dataset("uploaded")
    assert (dataset.source, dataset.created_by, dataset.summary["transform"]) == ("tpm.csv", "ana", "log2")
    assert dataset.clinical.shape == (40, 2)
    assert not list(beside(site.store, "portal").glob("*/*"))


def test_an_analyst_runs_labels_and_repeats_an_analysis(site, signed_in):
    page = signed_in("analyst", "/datasets/small")
    follow(page, "Differential expression")
    pick(page, "by", "arm")
    assert page.locator("#reference-choices option").evaluate_all("all => all.map(one => one.value)") == [
        SCRIPT,
        FORMULA,
    ]
    page.fill("#reference", "neither")
    press(page, "Start")
    expect(error_at(page, "reference")).to_contain_text("neither")
    expect(page.locator("#by")).to_have_value("arm")
    page.fill("#reference", FORMULA)
    press(page, "Start")
    id = shown_result(page)
    assert id == site.lab.differential("small", by="arm", reference=FORMULA).id

    follow(page, "Downloads and details")
    page.get_by_label("Label", exact=True).fill("no/slash")
    press(page, "Add the label")
    expect(page.get_by_role("alert")).to_contain_text("letters, digits")
    page.get_by_label("Label", exact=True).fill("by arm")
    press(page, "Add the label")
    assert site.lab.result("by arm").id == id
    table = downloaded(page, page.locator("a[href$='tables/table.tsv']"))
    assert len(table.splitlines()) == 1 + small_lab.GENES
    assert downloaded(page, page.get_by_role("link", name="PDF").first).startswith(b"%PDF")
    names = {"lab": site.lab}
    exec(copied(page, page.get_by_label("Copy the Python call").click).split("\n", 3)[3], names)
    assert names["result"].id == id
    follow(page, "small@1")
    expect(page.get_by_role("heading", level=1)).to_have_text("small")


def test_each_cohort_of_a_prognosis_takes_its_own_options(site, signed_in):
    clinical = small_lab.clinical().add_prefix("other", axis=0).set_axis(["days", "status"], axis=1)
    clinical = clinical.assign(
        days=30 * clinical["days"], status=clinical["status"].map({0: "well", 1: "ill"})
    )
    site.lab.import_dataset(
        "days", small_lab.expression(3).add_prefix("other"), species="human", clinical=clinical
    )
    page = signed_in("analyst", "/new/prognosis?of=small@1")
    page.fill("#genes", "g1")
    expect(page.get_by_text("Other options for")).to_have_count(0)
    with page.expect_navigation():
        page.get_by_label("days@1").check()
    page.get_by_text("Other options for days@1 alone").click()
    page.check("[name='time:days@1'][value=days]")
    pick(page, "'event:days@1'", "status")
    page.check("[name='event_value:days@1'][value=ill]")
    page.fill("[name='follow_up:days@1']", "-1")
    press(page, "Start")
    expect(error_at(page, "'follow_up:days@1'")).to_be_visible()
    page.fill("[name='follow_up:days@1']", "900")
    press(page, "Start")
    own = {"time": "days", "event": "status", "event_value": "ill", "follow_up": 900}
    apart = {name: {"days@1": value} for name, value in own.items()}
    id = site.lab.prognosis(["days@1", "small@1"], genes=["g1"], **apart).id
    assert shown_result(page) == id
    follow(page, "Downloads and details")
    follow(page, "Open it in its form")
    press(page, "Start")
    assert shown_result(page) == id


def test_a_report_is_drawn_again_once_its_dataset_has_more_columns(site, signed_in):
    values = small_lab.expression(2)
    site.lab.import_dataset("growing", values, species="human")
    address = f"/results/{site.lab.clean(site.lab.cluster('growing'), 'blocks').id}/report.html"
    page = signed_in("reader")
    assert '"trait":"level"' not in page.request.get(address).text()
    site.lab.add_clinical("growing", values.iloc[:20].mean().to_frame("level"))
    assert '"trait":"level"' in page.request.get(address).text()
    page.goto("/datasets/growing")
    expect(page.locator(".headlines dt")).to_have_text(["rows", "samples", "clinical column"])


def test_a_job_outlives_its_tab_and_can_be_cancelled(site, signed_in):
    page = signed_in("analyst", "/new/cluster?of=small@1")
    page.select_option("#method", "csimm")
    expect(page.locator("#sweeps")).to_be_hidden()
    page.get_by_text("More options").click()
    page.fill("#sweeps", "many")
    press(page, "Start")
    expect(error_at(page, "sweeps")).to_contain_text("whole number")
    page.fill("#sweeps", "100000")
    press(page, "Start")
    job = site.lab.job(page.url.rpartition("/")[2])
    page.close()

    page = signed_in("analyst")
    follow(page, "Cluster genes")
    expect(page.locator("#progress")).to_contain_text("running")
    press(page, "Cancel the job")
    expect(page.get_by_text("Nothing was stored")).to_be_visible()
    assert job.state == "cancelled"


def test_an_admin_manages_tokens_and_takes_a_backup(site, signed_in, tmp_path):
    page = signed_in("admin", "/admin")
    page.get_by_label("Name").fill("guest")
    page.get_by_label("Role").select_option("reader")
    press(page, "Make a token")
    guest = signed_in(page.locator("#secret").inner_text(), "/results")
    expect(guest.locator(".who")).to_contain_text("guest reader")
    follow(page, "Back to Admin")
    with page.expect_navigation():
        page.locator("tr", has_text="guest").get_by_role("button", name="Revoke").click()
    guest.reload()
    expect(guest.get_by_role("heading", level=1)).to_have_text("Sign in")

    (copy := tmp_path / "copy.duckdb").write_bytes(downloaded(page, page.get_by_text("Download a backup")))
    with cleanclust.connect(copy) as lab:
        assert lab.result("figure 2").id == site.lab.result("figure 2").id
