// What a portal's page gains late: slow parts, progress, and the reports' own tables and Copy.

import { element } from "/shared/dom.js";
import { copy } from "/shared/saving.js";
import { Table } from "/shared/table.js";

const FOLLOW_MS = 600;

const pageOf = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function showTables(within) {
  for (const holder of within.querySelectorAll("[data-table]")) {
    Table.of(holder, JSON.parse(holder.nextElementSibling.textContent));
  }
}

/** Puts another page's part in a holder, or else the reason why that page failed. */
async function takeIn(holder, address) {
  const page = await fetch(address).then(pageOf, () => null);
  const reason = page?.querySelector("[role=alert]")?.textContent ?? "This could not be loaded. Open the page again.";
  holder.replaceChildren(...(page?.getElementById("part")?.childNodes ?? [element("p", {}, reason)]));
  showTables(holder);
}

/** Shows a job's progress until it has ended. While the server is away, it waits. */
async function follow(holder) {
  const reply = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (reply && reply.status !== 503) {
    const now = (await pageOf(reply)).getElementById(holder.id);
    if (!now) return location.reload();
    if (now.innerHTML !== holder.innerHTML) holder.replaceChildren(...now.childNodes);
  } else holder.replaceChildren(element("p", {}, "The server does not answer. The job goes on when it is back."));
  // The end of a short job must be seen at once, and a long one need not be asked about so often.
  setTimeout(follow, Math.min(FOLLOW_MS, performance.now() / 50), holder);
}

async function copyFor(button) {
  if (button.dataset.copy) return copy(document.getElementById(button.dataset.copy).textContent, button);
  const reply = await fetch(button.dataset.copyFrom, { redirect: "manual" }).catch(() => null);
  if (reply?.ok) copy(await reply.text(), button);
  else location.reload(); // The page then says what is wrong.
}

showTables(document);
for (const button of document.querySelectorAll("[data-copy], [data-copy-from]")) {
  button.onclick = () => copyFor(button);
  button.disabled = false;
}
for (const holder of document.querySelectorAll("[data-part]")) takeIn(holder, holder.dataset.part);
for (const holder of document.querySelectorAll("[data-follow]")) follow(holder);
for (const image of document.querySelectorAll("img[data-explain]")) {
  image.decode().catch(() => takeIn(image.parentElement, image.src));
}
