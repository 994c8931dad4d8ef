// What the reader has opened, sorted, scrolled and focused, kept while a section is redrawn or left.

import { MATCH_CELLS, focusCell, matchAddress } from "./tables.js";

const FOCUSABLE = `a, button, summary, .sort, ${MATCH_CELLS}`;

/**
 * What tells a link, a control or a cell from the others, even after the rows have changed places.
 * @param {Element} element
 */
function identity(element) {
  if (element instanceof HTMLTableCellElement) return matchAddress(element);
  return element.getAttribute("href") ?? element.closest("details")?.dataset.keep ?? element.textContent;
}

/**
 * Gives a function that brings the section, or what has been drawn in its place, back to its present state.
 * @param {Element} section
 * @param {Element | null} focused
 */
export function rememberState(section, focused = document.activeElement) {
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...section.querySelectorAll(selector)]);
  const opened = all("details[open]").map((details) => details.dataset.keep);
  const scrolls = all(".sheet").map((sheet) => [sheet.scrollLeft, sheet.scrollTop]);
  const sortedBy = section.querySelector("th[aria-sort]");
  const [sortTitle, sortDirection] = [sortedBy?.textContent, sortedBy?.ariaSort];
  const focus = focused?.matches(FOCUSABLE) && section.contains(focused) ? identity(focused) : undefined;
  const alike = () => (focus === undefined ? [] : all(FOCUSABLE).filter((element) => identity(element) === focus));
  const focusIndex = alike().findIndex((element) => element === focused);

  return () => {
    for (const details of all("details")) details.toggleAttribute("open", opened.includes(details.dataset.keep));
    const heading = all(".sortable thead th").find((cell) => cell.textContent === sortTitle);
    for (let clicks = 0; heading && clicks < 2 && heading.ariaSort !== sortDirection; clicks++) heading.click();
    all(".sheet").forEach((sheet, index) => sheet.scrollTo(scrolls[index]?.[0] ?? 0, scrolls[index]?.[1] ?? 0));
    const target = alike()[focusIndex];
    if (target instanceof HTMLTableCellElement) focusCell(target, { preventScroll: true });
    else target?.focus({ preventScroll: true });
  };
}
