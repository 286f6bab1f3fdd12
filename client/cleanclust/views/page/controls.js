// The settings of the drawing, and the button that saves it.

import { byId, element } from "./dom.js";
import { showLegend } from "./legend.js";
import { save } from "./saving.js";

export function attachControls(figure, selection, model) {
  const boxes = model.tracks.map(() => element("input", { type: "checkbox", autocomplete: "off" }));
  byId("track-list").append(...boxes.map((box, i) => element("label", {}, box, model.tracks[i].name)));
  byId("tracks").hidden = !boxes.length;

  byId("track-list").onchange = () => selection.select({ tracks: model.tracks.filter((_, i) => boxes[i].checked) });
  byId("contrast").oninput = ({ target }) => selection.setContrast(target.valueAsNumber);
  byId("measure").onchange = ({ target }) => selection.select({ measure: target.value });
  byId("save-figure").onclick = () => save(figure.svg(), "heat-map.svg");

  selection.follow((changed) => {
    const { unknown } = selection;
    byId("notice").hidden = !unknown.length;
    byId("notice").textContent = `The address asks for ${unknown.join(" and ")}, which this report does not have.`;
    if (!["measure", "contrast", "tracks"].some((name) => changed.has(name))) return;
    byId("measure").value = selection.measure;
    byId("contrast").value = selection.contrast;
    for (const [i, box] of boxes.entries()) box.checked = selection.tracks.includes(model.tracks[i]);
    showLegend(model, selection);
  });
}
