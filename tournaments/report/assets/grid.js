// The empty board: where each cell is, and what lies under the pieces.

import { contents } from "./data.js";
import { svg } from "./dom.js";

export const SQUARE = 100;
/** From the middle of a hexagon to its corners. It is as wide as a square. */
const HEX_RADIUS = SQUARE / Math.sqrt(3);

/** @typedef {{ x: number, y: number }} Point */

export function gridKind() {
  return contents.start.drawing?.grid ?? "squares";
}

/** The size of all the cells together, and of the frame round them, which holds the labels. */
export function extent() {
  const { rows, columns } = contents.start;
  const [width, height] =
    gridKind() === "hex"
      ? [(columns + (rows - 1) / 2) * SQUARE, (1.5 * rows + 0.5) * HEX_RADIUS]
      : [columns * SQUARE, rows * SQUARE];
  return { width, height, edge: 30 + (Math.max(width, height) / SQUARE) * 4 };
}

/**
 * Both count from 0 at the bottom left, and may lie off the board.
 * @param {number} row
 * @param {number} column
 * @returns {Point}
 */
function pointAt(row, column) {
  const down = contents.start.rows - 1 - row;
  return gridKind() === "hex"
    ? { x: (column + 0.5 + down / 2) * SQUARE, y: (1 + 1.5 * down) * HEX_RADIUS }
    : { x: (column + 0.5) * SQUARE, y: (down + 0.5) * SQUARE };
}

/** @param {number} square */
function rowAndColumn(square) {
  return [Math.floor(square / contents.start.columns), square % contents.start.columns];
}

/** @param {number} square */
export function centreOf(square) {
  const [row, column] = rowAndColumn(square);
  return pointAt(row, column);
}

/** @param {Point[]} points */
export function pathThrough(points) {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${y}`).join("");
}

/**
 * A hexagon's corners, counted clockwise from the top.
 * @param {Point} centre
 * @param {number[]} corners
 */
function hexCorners({ x, y }, corners) {
  const angles = corners.map((corner) => (corner * Math.PI) / 3);
  return angles.map((angle) => ({ x: x + HEX_RADIUS * Math.sin(angle), y: y - HEX_RADIUS * Math.cos(angle) }));
}

function squaresWithCells() {
  const { pieces, cells } = contents.start;
  return [...pieces.keys()].filter((square) => cells[square] !== null);
}

/**
 * A pit that has a column to itself is a store, and fills the column.
 * @param {number} square
 */
function pitOutline(square) {
  const { rows, columns, cells } = contents.start;
  const isStore = cells.every((text, other) => text === null || other === square || (other - square) % columns !== 0);
  const [{ x, y }, radius] = [centreOf(square), 0.45 * SQUARE];
  const [top, length] = isStore ? [SQUARE / 2, (rows - 1) * SQUARE] : [y, 0];
  const arc = `a${radius} ${radius} 0 0 1`;
  return `M${x - radius} ${top}${arc} ${2 * radius} 0v${length}${arc} ${-2 * radius} 0z`;
}

/** @param {number} square */
function outlineOf(square) {
  const centre = centreOf(square);
  if (gridKind() === "pits") return pitOutline(square);
  if (gridKind() === "hex") return `${pathThrough(hexCorners(centre, [0, 1, 2, 3, 4, 5]))}z`;
  return `M${centre.x - SQUARE / 2} ${centre.y - SQUARE / 2}h${SQUARE}v${SQUARE}h${-SQUARE}z`;
}

/**
 * @param {string} className
 * @param {number[]} squares
 */
export function cellsPath(className, squares) {
  return svg("path", { class: className, d: squares.map(outlineOf).join("") });
}

/** The first player's edges are the top and the bottom. */
function hexEdges() {
  const { rows, columns } = contents.start;
  const edge = (/** @type {number} */ length, /** @type {(index: number) => Point[]} */ corners) =>
    pathThrough(Array.from({ length }, (_, index) => corners(index)).flat());
  const top = edge(columns, (column) => hexCorners(pointAt(rows - 1, column), [5, 0, 1]));
  const bottom = edge(columns, (column) => hexCorners(pointAt(0, column), [4, 3, 2]));
  const left = edge(rows, (row) => hexCorners(pointAt(row, 0), [4, 5]));
  const right = edge(rows, (row) => hexCorners(pointAt(row, columns - 1), [2, 1]));
  return [svg("path", { class: "goal first", d: top + bottom }), svg("path", { class: "goal second", d: left + right })];
}

/** @param {number[]} squares */
function crossingLines(squares) {
  const [{ columns }, present] = [contents.start, new Set(squares)];
  const neighbours = (/** @type {number} */ square) =>
    [(square + 1) % columns ? square + 1 : -1, square + columns].filter((other) => present.has(other));
  const lines = squares.flatMap((square) => neighbours(square).map((other) => pathThrough([square, other].map(centreOf))));
  return svg("path", { class: "lines", d: lines.join("") });
}

function cellDrawings() {
  const [squares, kind, { width, height }] = [squaresWithCells(), gridKind(), extent()];
  if (kind === "lines") return [crossingLines(squares)];
  if (kind === "pits") return [cellsPath("pit", squares)];
  if (kind === "hex") return [...hexEdges(), cellsPath("hexagon", squares)];
  const isDark = (/** @type {number} */ square) => rowAndColumn(square).reduce((row, column) => row + column) % 2 === 0;
  const isWhole = squares.length === contents.start.pieces.length;
  return [
    isWhole && svg("rect", { class: "field", width, height }),
    kind === "checkered" && cellsPath("dark", squares.filter(isDark)),
    cellsPath(isWhole ? "grid" : "grid cells", squares),
  ];
}

/** The rows' labels from the bottom, and the columns'. Only a game file knows how its moves are written. */
function axisLabels() {
  const { rows, columns, drawing } = contents.start;
  if (drawing) return [[...drawing.row_labels].reverse(), drawing.column_labels];
  return [rows, columns].map((length) => Array.from({ length }, (_, index) => String(index + 1)));
}

function labelDrawings() {
  const [[rowLabels, columnLabels], { height, edge }] = [axisLabels(), extent()];
  const longest = Math.max(2, ...rowLabels.map((label) => label.length));
  const [gap, shift] = gridKind() === "hex" ? [14, SQUARE / 3] : [0, 0];
  const rows = rowLabels.map((label, row) => {
    const { x, y } = pointAt(row, -0.5);
    return svg("text", { class: "row", x: x - edge / 2 - gap / 2, y, "font-size": `${Math.min(1, 2.8 / longest)}em` }, label);
  });
  const columns = columnLabels.map((label, column) =>
    svg("text", { x: pointAt(0, column).x + shift, y: height + edge / 2 - gap }, label),
  );
  return svg("g", { class: "numbers", "font-size": edge * 0.42 }, rows, columns);
}

/** A tall board gets wider sides, since every layout leaves room for a square one at most. */
export function viewOfBoard() {
  const { width, height, edge } = extent();
  const side = edge + Math.max(0, height - width) / 2;
  return { x: -side, y: -edge, width: width + 2 * side, height: height + 2 * edge };
}

export function backdrop() {
  return [svg("rect", { ...viewOfBoard(), fill: "url(#wood)" }), ...cellDrawings(), labelDrawings()];
}
