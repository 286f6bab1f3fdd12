// What the mouse and the keys do to the drawing.

import { byId } from "./dom.js";
import { showTooltip } from "./tooltip.js";

const DRAG_AFTER = 4;

export function followPointer(figure, selection, model) {
  const area = byId("figure");
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = area.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const hover = (target, event) => {
    figure.highlight(target);
    showTooltip(target, event, model, selection);
  };
  const centreOn = ({ y }) => {
    const { overview, from, to } = figure.layout;
    selection.look(((y - overview.y) / overview.height) * model.tree.leaves - (to - from) / 2, to - from);
  };
  let press = null;

  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const point = pointOf(event);
    press = { point, from: selection.from, onOverview: figure.layout.overview.has(point), dragged: false };
    area.setPointerCapture(event.pointerId);
  };
  area.onpointermove = (event) => {
    const point = pointOf(event);
    if (press && Math.abs(point.y - press.point.y) > DRAG_AFTER) press.dragged = true;
    const target = press?.dragged ? null : figure.targetAt(point);
    if (press?.dragged && press.onOverview) centreOn(point);
    else if (press?.dragged) {
      selection.look(press.from - (point.y - press.point.y) / figure.layout.rowHeight, selection.to - selection.from);
    }
    area.style.cursor = press?.dragged ? "grabbing" : target || figure.layout.overview.has(point) ? "pointer" : "";
    hover(target, event);
  };
  area.onpointerup = (event) => {
    if (press && !press.dragged) {
      const target = figure.targetAt(press.point);
      // A finger cannot hover, so its tap on a cell, a bar or a track shows the values.
      const reads = event.pointerType === "touch" && (target?.sample ?? target?.collection) !== undefined;
      if (press.onOverview) centreOn(press.point);
      else if (!reads) open(target, selection, model);
      hover(reads ? target : null, event);
    }
    press = null;
  };
  area.onpointerleave = (event) => {
    press = null;
    if (event.pointerType !== "touch") hover(null, event);
  };
  for (const type of ["pointerdown", "pointercancel", "scroll"]) {
    document.addEventListener(type, (event) => hover(null, event));
  }
  // A plain turn of the wheel scrolls the page, as everywhere else. A pinch arrives with ctrlKey set.
  area.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.max(-40, Math.min(40, event.deltaY));
    selection.zoom(Math.exp(turn / 100), figure.layout.row(pointOf(event).y));
  };
}

function open(target, selection, { tree }) {
  if (target?.module) selection.goToModule(target.module);
  else if (target?.node !== undefined) selection.select({ node: target.node });
  else if (target?.gene !== undefined) {
    const inBranch = selection.node !== tree.root && tree.holds(selection.node, target.gene);
    if (inBranch) selection.select({ gene: target.gene === selection.gene ? null : target.gene });
    else selection.goToGene(target.gene);
  }
}

export function followKeys(selection, { tree, enrichment }) {
  const go = (node) => node >= 0 && selection.select({ node });
  const modules = enrichment?.modules ?? [];
  const stepModule = (step) => {
    const isHere = ({ node }) => node === selection.node;
    const exact = modules.findIndex((module) => isHere(module) && module.sets[0] === selection.set);
    const next = modules[(exact >= 0 ? exact : modules.findIndex(isHere)) + step];
    if (next) selection.goToModule(next);
  };
  const actions = {
    ArrowLeft: () => go(tree.parent[selection.node]),
    ArrowRight: () => go(tree.largestChild(selection.node)),
    ArrowUp: () => go(tree.neighbour(selection.node, -1)),
    ArrowDown: () => go(tree.neighbour(selection.node, 1)),
    Home: () => selection.select({ node: tree.root, set: null, gene: null }),
    Escape: () => selection.select({ set: null, gene: null }),
    "+": () => selection.zoom(0.5),
    "=": () => selection.zoom(0.5),
    "-": () => selection.zoom(2),
    n: () => stepModule(1),
    p: () => stepModule(-1),
  };
  byId("explorer").onkeydown = (event) => {
    const typing = event.target.matches("input, select, .menu *");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    // The row that had the focus may be about to go.
    byId("figure").focus({ preventScroll: true });
    actions[event.key]();
  };
  for (const button of document.querySelectorAll("button[data-key]")) button.onclick = actions[button.dataset.key];
}
