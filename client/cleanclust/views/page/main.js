// Reads the payload and brings the page to life.

import { attachCards, followPageKeys } from "./cards.js";
import { attachControls } from "./controls.js";
import { byId } from "./dom.js";
import { Enrichment } from "./enrichment.js";
import { Figure } from "./figure.js";
import { followKeys, followPointer } from "./gestures.js";
import { attachModules } from "./modules.js";
import { attachPanel } from "./panel.js";
import { readPayload } from "./payload.js";
import { attachSearch } from "./search.js";
import { Selection } from "./selection.js";
import { Tree } from "./tree.js";

function explore(data) {
  const model = {
    ...data,
    genes: { ...data.genes, label: data.genes.symbol.map((symbol, gene) => symbol || data.genes.id[gene]) },
    tree: new Tree(data.tree),
    sampleTree: data.sampleTree && new Tree(data.sampleTree),
    enrichment: data.enrichment && new Enrichment(data.enrichment),
  };
  for (const part of document.querySelectorAll(".with-sets")) part.hidden = !model.enrichment;
  const selection = new Selection(model);
  const figure = new Figure(model, selection);
  attachControls(figure, selection, model);
  attachPanel(selection, model);
  attachSearch(selection, model);
  followPointer(figure, selection, model);
  followKeys(selection, model);
  if (byId("modules")) attachModules(selection, model);
  if (location.hash) {
    byId("explorer").scrollIntoView({ behavior: "instant" });
    byId("figure").focus({ preventScroll: true });
  }
}

const { tables, explorer } = await readPayload();
attachCards(tables);
followPageKeys();
if (explorer) explore(explorer);
document.body.ariaBusy = false;
