// What the portal's forms do. This runs before the page is drawn, so it is no module: a module comes
// later, and until then a choice would do nothing, and a press would go through unconfirmed.

const parsed = new Promise((done) => document.addEventListener("readystatechange", done, { once: true }));
const refresh = parsed.then(() => document.getElementById("refresh"));

function on(event, selector, action) {
  document.addEventListener(event, (happened) => {
    const node = happened.target.closest(selector);
    if (node) action(node, happened);
  });
}

refresh.then((button) => button?.toggleAttribute("hidden", true));
// These two wait for the whole form, so that none of its fields is left out.
on("change", "[data-submit]", (field) => parsed.then(() => field.form.requestSubmit()));
on("change", "[data-refresh]", async (field) => {
  const button = await refresh;
  button.formAction = `${field.form.action}#${encodeURIComponent(field.name)}`; // The keyboard keeps its place.
  field.form.requestSubmit(button);
});
on("click", "[data-confirm]", (button, event) => confirm(button.dataset.confirm) || event.preventDefault());
on("submit", "form:has([data-sending])", (form) => {
  form.querySelector("[data-sending]").hidden = false;
});
on("input", "[data-narrow]", (box) => {
  for (const choice of box.nextElementSibling.children) {
    choice.hidden = !choice.textContent.toLowerCase().includes(box.value.toLowerCase());
  }
});

// Back can bring a page as it was left, with a list that names something other than what it shows.
window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const list of document.querySelectorAll("[data-submit]")) list.form.reset();
  for (const notice of document.querySelectorAll("[data-sending]")) notice.hidden = true;
});
