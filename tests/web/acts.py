"""What a user does on a page."""

from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=90_000)


def press(page, name):
    """Press a button, and wait for the page that it leads to."""
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def pick(page, field, value):
    """Choose from a list on which other choices depend."""
    with page.expect_navigation():
        page.select_option(f"select[name={field}]", value)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_bytes()


def error_at(page, field):
    return page.locator(f"[data-field={field}] [role=alert]")


def shown_result(page):
    """The id of the result whose report a job leads to."""
    page.wait_for_url("**/results/*")
    return page.url.rpartition("/")[2]


def post(page, address, **fields):
    """Send a form as the page at hand would, and follow the reply."""
    fields["csrf_token"] = page.locator("[name=csrf_token]").first.input_value()
    return page.request.post(address, form=fields, headers={"Referer": page.url})
