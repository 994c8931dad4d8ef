// Makes tables sortable, and a crosstable's cells lead to their games.

import { html } from "./dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MATCH_CELLS = "td.w, td.l, td.e, td.p";
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {HTMLTableElement} table */
export function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  for (const heading of table.rows[0].cells) {
    const button = html("button", { type: "button" }, [...heading.childNodes]);
    heading.append(button);
    button.addEventListener("click", () => {
      const first = heading.dataset.first ?? (heading.matches(".figure") ? "descending" : "ascending");
      const reverse = { ascending: "descending", descending: "ascending" }[heading.ariaSort ?? ""];
      for (const other of table.rows[0].cells) other.ariaSort = null;
      heading.ariaSort = reverse ?? first;
      table.tBodies[0].append(...sorted(rows, heading.cellIndex, heading.ariaSort === "ascending" ? 1 : -1));
    });
  }
  return table;
}

/**
 * Blank cells come last either way, and ties stay in the table's first order.
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {number} direction
 */
function sorted(rows, column, direction) {
  return [...rows].sort((...pair) => {
    const cells = pair.map((row) => row.cells[column]);
    const [a, b] = cells.map((cell) => cell.dataset.value ?? cell.dataset.text ?? cell.textContent.trim());
    if (!a || !b) return Number(!a) - Number(!b);
    return direction * (cells[0].dataset.value ? Number(a) - Number(b) : collator.compare(a, b));
  });
}

/**
 * A crosstable may have 40,000 cells, so it is one stop for the Tab key, and the arrows move within it.
 * @param {HTMLTableElement} table
 */
export function makeNavigable(table) {
  /** @type {HTMLTableCellElement | null} */
  let current = table.querySelector(MATCH_CELLS);
  const cellOf = (/** @type {Event} */ { target }) =>
    target instanceof HTMLTableCellElement && target.matches(MATCH_CELLS) ? target : null;
  const enginesOf = (/** @type {HTMLTableCellElement} */ cell) =>
    [cell.parentElement, table.rows[0].cells[cell.cellIndex]].map((heading) => heading?.dataset.engine ?? "");

  /** @param {HTMLTableCellElement | null} cell */
  function explain(cell) {
    if (cell) cell.title = `${enginesOf(cell).map(decodeURIComponent).join(" against ")}: ${cell.textContent}`;
  }

  /** @param {HTMLTableCellElement | null} cell */
  function open(cell) {
    if (cell) location.hash = `match/${table.dataset.stage}/${enginesOf(cell).join("/")}`;
  }

  table.role = "grid";
  current?.setAttribute("tabindex", "0");
  table.addEventListener("click", (event) => open(cellOf(event)));
  table.addEventListener("pointerover", (event) => explain(cellOf(event)));
  table.addEventListener("focusin", (event) => explain(cellOf(event)));
  table.addEventListener("keydown", (event) => {
    const [cell, arrow] = [cellOf(event), ARROWS[event.key]];
    if (event.key === "Enter") open(cell);
    if (!cell || !arrow || event.altKey) return;
    event.preventDefault();
    current?.removeAttribute("tabindex");
    current = nextMatch(table, cell, arrow) ?? cell;
    current.tabIndex = 0;
    current.focus();
  });
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} cell
 * @param {[number, number]} arrow
 * @returns {HTMLTableCellElement | undefined}
 */
function nextMatch(table, cell, arrow) {
  const row = cell.closest("tr")?.rowIndex ?? 0;
  const next = table.rows[row + arrow[0]]?.cells[cell.cellIndex + arrow[1]];
  return !next || next.matches(MATCH_CELLS) ? next : nextMatch(table, next, arrow);
}
