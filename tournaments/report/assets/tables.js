// Makes tables sortable, a crosstable's cells lead to their games, and a wide one print in parts.

import { html } from "./dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
export const MATCH_CELLS = "td.w, td.l, td.e, td.u, td.p";
/** As many opponents as fit across a sheet of paper at a size that can be read. */
const MAX_PRINTED_COLUMNS = 26;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {HTMLTableElement} table */
export function makeSortable(table) {
  const rows = [...table.tBodies[0].rows];
  for (const heading of table.rows[0].cells) {
    // Browsers leave a real button out when they repeat the heading on a later printed page.
    heading.append(html("span", { class: "sort", role: "button", tabindex: 0 }, [...heading.childNodes]));
    heading.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      heading.click();
    });
    heading.addEventListener("click", () => {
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
 * The row's engine and the column's, encoded for an address.
 * @param {HTMLTableCellElement} cell
 */
function enginesOf(cell) {
  const headings = [cell.parentElement, cell.closest("table")?.rows[0].cells[cell.cellIndex]];
  return headings.map((heading) => heading?.dataset.engine ?? "");
}

/** @param {HTMLTableCellElement} cell */
export function matchAddress(cell) {
  return `match/${cell.closest("table")?.dataset.stage}/${enginesOf(cell).join("/")}`;
}

/**
 * A crosstable may have 40,000 cells, so only one is a stop for the Tab key.
 * @param {HTMLTableCellElement} cell
 * @param {FocusOptions} [options]
 */
export function focusCell(cell, options) {
  cell.closest("table")?.querySelector("td[tabindex]")?.removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus(options);
}

/**
 * The arrows move between a crosstable's matches, and a click or Enter opens one.
 * @param {HTMLTableElement} table
 */
export function makeNavigable(table) {
  const cellOf = (/** @type {Event} */ { target }) =>
    target instanceof HTMLTableCellElement && target.matches(MATCH_CELLS) ? target : null;

  /** @param {HTMLTableCellElement | null} cell */
  function explain(cell) {
    if (cell) cell.title = `${enginesOf(cell).map(decodeURIComponent).join(" against ")}: ${cell.textContent}`;
  }

  /** @param {HTMLTableCellElement | null} cell */
  function open(cell) {
    if (!cell) return;
    focusCell(cell, { preventScroll: true });
    location.hash = matchAddress(cell);
  }

  table.role = "grid";
  table.querySelector(MATCH_CELLS)?.setAttribute("tabindex", "0");
  table.addEventListener("click", (event) => open(cellOf(event)));
  table.addEventListener("pointerover", (event) => explain(cellOf(event)));
  table.addEventListener("focusin", (event) => explain(cellOf(event)));
  table.addEventListener("keydown", (event) => {
    const [cell, arrow] = [cellOf(event), ARROWS[event.key]];
    if (event.key === "Enter") open(cell);
    if (!cell || !arrow || event.altKey) return;
    event.preventDefault();
    focusCell(nextMatch(table, cell, arrow) ?? cell);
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

/** @param {ParentNode} section */
export function activateTables(section) {
  for (const table of section.querySelectorAll("table")) {
    if (table.matches(".cross")) makeNavigable(table);
    if (table.matches(".sortable")) makeSortable(table);
  }
}

/**
 * Copies of a crosstable, each with every row and some of the opponents. None if it fits on paper as it is.
 * @param {HTMLTableElement} table
 */
export function printedParts(table) {
  const opponents = [...table.querySelectorAll("th")].filter((heading) => heading.matches(".opponent"));
  if (opponents.length <= MAX_PRINTED_COLUMNS) return [];
  const parts = Math.ceil(opponents.length / MAX_PRINTED_COLUMNS);
  const width = Math.ceil(opponents.length / parts);
  return Array.from({ length: parts }, (_, part) => {
    const copy = /** @type {HTMLTableElement} */ (table.cloneNode(true));
    const leftOut = opponents.filter((__, index) => Math.floor(index / width) !== part).reverse();
    for (const row of copy.rows) leftOut.forEach(({ cellIndex }) => row.deleteCell(cellIndex));
    copy.style.setProperty("--columns", String(width));
    return html("div", { class: "sheet printed-part" }, copy);
  });
}
