"""The portal's buttons and lists on a slow link, from the keyboard, and after Back."""

from playwright.sync_api import expect

from tests import small_lab
from tests.views.pages import copied
from tests.web.acts import pick


def test_controls_work_or_wait_while_the_rest_of_a_page_is_on_its_way(site, signed_in):
    site.lab.create_token("early", role="reader")
    page = signed_in("admin")
    page.route("**/shared/*.js", lambda route: None)

    page.goto("/admin", wait_until="commit")
    with page.expect_event("dialog", lambda dialog: "Revoke the token of early?" in dialog.message):
        page.locator("tr", has_text="early").get_by_role("button", name="Revoke").click()
    expect(page.locator("tr", has_text="early")).to_contain_text("revoked")

    page.goto("/results", wait_until="commit")
    with page.expect_navigation(url="**kind=survival*", wait_until="commit"):
        page.get_by_label("Analysis").select_option("survival")

    page.goto("/new/differential?of=small@1", wait_until="commit")
    page.select_option("select[name=by]", "arm")
    expect(page.locator("#reference-choices option")).to_have_count(2)

    page.goto("/datasets", wait_until="commit")
    expect(page.get_by_role("button", name="Copy")).to_be_disabled()
    page.unroute("**/shared/*.js")
    assert "\nsmall\t" in copied(page, page.get_by_role("button", name="Copy").click)


def test_a_form_keeps_the_keyboards_place_and_narrowing_a_list_sends_nothing(site, signed_in):
    page = signed_in("analyst", "/new/differential?of=small@1")
    pick(page, "by", "arm")
    expect(page.locator("#by")).to_be_focused()

    values = small_lab.expression(4)
    doses = values.iloc[:21].T.set_axis([f"dose{number}" for number in range(21)], axis=1)
    site.lab.import_dataset("wide", values, species="human", clinical=doses)
    page.goto("/new/differential?of=wide@1")
    page.get_by_text("More options").click()
    page.evaluate("addEventListener('submit', (event) => { event.preventDefault(); window.sent = true; })")
    box = page.get_by_label("Narrow the list").first
    box.fill("dose20")
    box.press("Enter")
    expect(box.locator("+ .ticks label:visible")).to_have_text(["dose20"])
    assert not page.evaluate("window.sent")


def test_after_back_a_list_names_what_its_page_shows(signed_in):
    page = signed_in("reader", "/results")
    pick(page, "kind", "survival")
    page.go_back()
    expect(page.get_by_label("Analysis")).to_have_value("")
