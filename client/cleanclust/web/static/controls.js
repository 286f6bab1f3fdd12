// What the portal's buttons and fields do. This runs before the page is drawn, so it is no module:
// a module comes later, and a press until then would do nothing, or go through unconfirmed.

const parsed = new Promise((done) => document.addEventListener("readystatechange", done, { once: true }));
const refresh = parsed.then(() => document.getElementById("refresh"));

function on(event, selector, action) {
  document.addEventListener(event, (happened) => {
    const node = happened.target.closest(selector);
    if (node) action(node, happened);
  });
}

async function copy(text, button) {
  (await import("/shared/saving.js")).copy(text, button);
}

refresh.then((button) => button?.toggleAttribute("hidden", true));
// These two wait for the whole form, so that none of its fields is left out.
on("change", "[data-refresh]", async (field) => field.form.requestSubmit(await refresh));
on("change", "[data-submit]", (field) => parsed.then(() => field.form.requestSubmit()));
on("click", "[data-confirm]", (button, event) => confirm(button.dataset.confirm) || event.preventDefault());
on("submit", "form:has([data-sending])", (form) => {
  form.querySelector("[data-sending]").hidden = false;
});
on("input", "[data-narrow]", (box) => {
  for (const choice of box.nextElementSibling.children) {
    choice.hidden = !choice.textContent.toLowerCase().includes(box.value.toLowerCase());
  }
});
on("click", "[data-copy]", (button) => copy(document.getElementById(button.dataset.copy).textContent, button));
on("click", "[data-copy-from]", async (button) => {
  const reply = await fetch(button.dataset.copyFrom, { redirect: "manual" }).catch(() => null);
  if (reply?.ok) copy(await reply.text(), button);
  else location.reload(); // The page then says what is wrong.
});
