// What every report has: tables, figures to save, the methods to copy, and the keys that work anywhere.

import { byId } from "./dom.js";
import { copy, download } from "./saving.js";
import { Table } from "./table.js";

export function attachCards(tables) {
  for (const { id, choices } of tables) {
    const chooser = byId(`${id}-choice`);
    const show = () => Table.of(byId(id), choices[chooser?.selectedIndex ?? 0]);
    chooser?.addEventListener("change", show);
    show();
  }
  for (const button of document.querySelectorAll(".save-figure")) {
    const { src, alt } = button.closest(".card").querySelector("img");
    button.onclick = () => download(src, `${alt}.svg`);
  }
  byId("copy-methods").onclick = ({ target }) => copy(byId("methods").textContent, target);
}

export function followPageKeys() {
  const menus = () => [...document.querySelectorAll("details.menu[open]")];
  const closeOthers = ({ target }) => {
    for (const menu of menus()) menu.open = menu.contains(target);
  };
  document.addEventListener("pointerdown", closeOthers);
  document.addEventListener("focusin", closeOthers);
  const onKey = (event) => {
    const [menu] = menus();
    const finder = byId("search") ?? document.querySelector(".bar input");
    const typing = event.target.matches("input[type=search]") || event.ctrlKey || event.metaKey;
    if (event.key === "Escape" && menu) {
      menu.open = false;
      menu.firstElementChild.focus();
    } else if (event.key === "/" && finder && !typing) finder.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("keydown", onKey, { capture: true });
}
