// What stands in a cell: a disc, a heap of seeds, or the game's own text.

import { contents } from "./data.js";
import { svg } from "./dom.js";
import { gridKind } from "./grid.js";

const MAX_SEEDS_DRAWN = 14;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * Black or white, whichever is easier to read on a colour such as "#c00".
 * @param {string} colour
 */
function inkOn(colour) {
  const digits = (colour.length - 1) / 3;
  const channel = (/** @type {number} */ index) =>
    parseInt(colour.slice(1 + index * digits, 1 + (index + 1) * digits), 16) / (16 ** digits - 1);
  return 0.3 * channel(0) + 0.59 * channel(1) + 0.11 * channel(2) > 0.55 ? "#1a1a1a" : "#fff";
}

/** Gives every disc on the page the game's own colours, if it has any. */
export function colourDiscs() {
  const [colours, page] = [contents.start.drawing?.colours ?? [], document.documentElement];
  page.classList.toggle("coloured", colours.length > 0);
  colours.forEach((colour, side) => {
    page.style.setProperty(`--disc-${side + 1}`, colour);
    page.style.setProperty(`--ink-${side + 1}`, inkOn(colour));
  });
}

/**
 * @param {string} text
 * @param {string} className
 * @param {number} room the width that it must fit in
 */
function cellText(text, className, room) {
  return svg("text", { class: className, "font-size": Math.min(52, (1.6 * room) / [...text].length) }, text);
}

/** @param {string} text */
function heap(text) {
  const seeds = Array.from({ length: Math.min(Number(text), MAX_SEEDS_DRAWN) }, (_, index) => {
    const [distance, angle] = [33, index * GOLDEN_ANGLE];
    return svg("circle", { class: "seed", cx: distance * Math.cos(angle), cy: distance * Math.sin(angle), r: 6.5 });
  });
  return [...seeds, svg("text", { class: "count", "font-size": text.length > 2 ? 26 : 36 }, text)];
}

/**
 * @param {number} piece
 * @param {string | null | undefined} text
 */
export function cellContents(piece, text) {
  if (piece) {
    const label = contents.start.drawing?.pieces.find((known) => known.text === text)?.label;
    const disc = svg("use", { href: `#${label ? "disc" : "piece"}-${piece}` });
    return label ? [disc, cellText(label, `label on-${piece}`, 62)] : [disc];
  }
  if (!text) return [];
  return gridKind() === "pits" && /^\d+$/.test(text) ? heap(text) : [cellText(text, "label", 86)];
}
