// Makes a table one stop for Tab, with the arrows moving inside it.

const PAGE = 10;
const SIDEWAYS = 80;

/** `drawAll` draws the rows that are not yet there. Returns what to call once the rows were replaced. */
export function followRowKeys(table, holder, drawAll) {
  let stop = null;
  const moveStop = (to) => {
    if (stop) stop.tabIndex = -1;
    stop = to;
    stop.tabIndex = 0;
  };
  const partsOf = (line) => [...(line.rowIndex ? [line] : []), ...line.querySelectorAll("a, button")];

  table.addEventListener("focusin", ({ target }) => moveStop(target));
  table.onkeydown = (event) => {
    const line = event.target.closest("tr");
    const down = (rows) => partsOf(table.rows[Math.max(0, Math.min(table.rows.length - 1, line.rowIndex + rows))])[0];
    const across = (step) => {
      const next = partsOf(line)[partsOf(line).indexOf(event.target) + step];
      if (!next) holder.scrollLeft += step * SIDEWAYS;
      return next;
    };
    const moves = {
      ArrowDown: () => down(1),
      ArrowUp: () => down(-1),
      PageDown: () => down(PAGE),
      PageUp: () => down(-PAGE),
      Home: () => down(1 - line.rowIndex),
      End: () => drawAll() ?? down(Infinity),
      ArrowLeft: () => across(-1),
      ArrowRight: () => across(1),
      ...(event.target === line && { Enter: () => line.click(), " ": () => line.click() }),
    };
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const next = moves[event.key]();
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest", inline: next.matches("tr") ? "start" : "nearest", behavior: "instant" });
  };
  return () => table.contains(document.activeElement) || moveStop(partsOf(table.rows[1] ?? table.rows[0])[0]);
}
