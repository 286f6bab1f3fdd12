"""Reads a report as its reader sees it."""

import subprocess

import numpy as np
import pandas as pd

READ_TABLE = """async (holder) => {
    for (let rows = -1; rows < holder.querySelectorAll("tr").length; ) {
        rows = holder.querySelectorAll("tr").length;
        holder.scrollTop = holder.scrollHeight;
        holder.dispatchEvent(new Event("scroll"));
    }
    const texts = (row) => [...row.cells].map((cell) => cell.innerText.trim());
    return [...holder.querySelectorAll("tr")].map(texts);
}"""
# Moves the pointer over a grid, and reads the tooltip and the pixel under each point.
PROBE = """(figure, points) => points.map(([across, down]) => {
    const box = figure.getBoundingClientRect();
    const [x, y] = [Math.round(box.width * across), Math.round(box.height * down)];
    const at = { clientX: box.x + x + 0.5, clientY: box.y + y + 0.5 };
    figure.dispatchEvent(new PointerEvent("pointermove", at));
    const tip = document.getElementById("tooltip");
    const facts = [...tip.querySelectorAll("dt")].map((dt) => [dt.textContent, dt.nextSibling.textContent]);
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    pixel.drawImage(figure.firstElementChild, -x, -y);
    const [red, , blue] = pixel.getImageData(0, 0, 1, 1).data;
    const title = tip.hidden ? "" : tip.firstChild.textContent;
    return { ...at, ...Object.fromEntries(facts), title, redness: red - blue };
})"""


def shown(page, table):
    header, *rows = page.locator(f"#{table}").evaluate(READ_TABLE)
    return pd.DataFrame(rows, columns=header)


def probed(page, across, down):
    page.locator("#explorer").scroll_into_view_if_needed()
    return pd.DataFrame(page.locator("#figure").evaluate(PROBE, [[x, y] for x in across for y in down]))


def cells(page):
    return probed(page, np.linspace(0.35, 0.75, 12), np.linspace(0.25, 0.7, 12)).dropna(subset="Value")


def pdf_text(pdf):
    """The words of a PDF's bytes, with single spaces between them."""
    read = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True)
    return " ".join(read.stdout.decode().split())


def copied(page, press):
    """What a press puts on the clipboard. Its button says so too briefly for polling on a busy machine."""
    page.evaluate("""() => {
        document.body.removeAttribute("data-copied");
        new MutationObserver((changes) => {
            const said = changes.some(({ target }) => target.textContent === "Copied");
            if (said) document.body.dataset.copied = "";
        }).observe(document.body, { childList: true, subtree: true });
    }""")
    press()
    page.wait_for_selector("[data-copied]")
    return page.evaluate("navigator.clipboard.readText()")
