// Draws a frame. It knows pieces and marks, and no rules.

import { contents } from "./data.js";
import { fill, prefersReducedMotion, svg } from "./dom.js";
import { SQUARE, backdrop, cellsPath, centreOf, extent, pathThrough, viewOfBoard } from "./grid.js";
import { cellContents } from "./pieces.js";

const CROSS = "M-24-24 24 24M24-24-24 24";

/** @typedef {import("./grid.js").Point} Point */

/**
 * The place on the frame that is nearest to a square off the board.
 * @param {number[]} square
 * @returns {Point}
 */
function edgeNear([row, column]) {
  const { width, edge } = extent();
  const clamp = (/** @type {number} */ at) => Math.max(-edge / 2, Math.min(width + edge / 2, at));
  return { x: clamp((column - 0.5) * SQUARE), y: clamp(width - (row - 0.5) * SQUARE) };
}

/**
 * @param {Point} point
 * @param {string} className
 * @param {SVGElement[]} children
 */
function placed({ x, y }, className, ...children) {
  return svg("g", { class: className, transform: `translate(${x} ${y})` }, children);
}

/**
 * @param {Frame} frame
 * @param {Mark} wanted
 */
function squaresMarked(frame, wanted) {
  return frame.marks.filter(({ mark }) => mark === wanted).map(({ square }) => square);
}

/**
 * What lies under the pieces: the cells that changed, the line that won, the way that a piece came, and what it took.
 * @param {Frame} frame
 */
function traces(frame) {
  const [winning, from, last] = /** @type {Mark[]} */ (["winning", "from", "last"]).map((mark) =>
    squaresMarked(frame, mark).map(centreOf),
  );
  const taken = (/** @type {number} */ square) =>
    frame.before[square] ? [svg("use", { href: `#piece-${frame.before[square]}` })] : [];
  const changed = squaresMarked(frame, "changed");
  const gone = [...frame.cells.keys()].filter((square) => frame.cells[square] === null && contents.start.cells[square] !== null);
  return [
    gone.length > 0 && cellsPath("gone", gone),
    changed.length > 0 && cellsPath("mark changed", changed),
    winning.length > 0 && svg("path", { class: "winning-line", d: pathThrough(winning) }),
    from.length > 0 && svg("path", { class: "trail", d: pathThrough([...from, ...last]) }),
    ...from.map((point) => placed(point, "mark from", svg("circle", { r: 13 }))),
    ...squaresMarked(frame, "captured").map((square) =>
      placed(centreOf(square), "mark captured", ...taken(square), svg("circle", { r: 38 })),
    ),
  ];
}

/** @param {Frame} frame */
function highlights(frame) {
  const cross = (/** @type {Point} */ point) =>
    placed(point, "mark illegal", svg("path", { class: "halo", d: CROSS }), svg("path", { d: CROSS }));
  return [
    ...squaresMarked(frame, "winning").map((square) => placed(centreOf(square), "mark winning", svg("circle", { r: 42 }))),
    // A dot would hide the label on a disc.
    ...squaresMarked(frame, "last").map((square) => {
      const isLabelled = cellContents(frame.pieces[square], frame.cells[square]).length > 1;
      return placed(centreOf(square), `mark last${isLabelled ? " ring" : ""}`, svg("circle", { r: isLabelled ? 42 : 15 }));
    }),
    ...[...squaresMarked(frame, "illegal").map(centreOf), ...frame.strays.map(edgeNear)].map(cross),
  ];
}

/**
 * Slides in the piece that moved, or drops in one that is new.
 * @param {Frame} frame
 * @param {SVGElement} layer
 */
function animateArrival(frame, layer) {
  const [[from], [last]] = [squaresMarked(frame, "from"), squaresMarked(frame, "last")];
  if (last === undefined || frame.turn?.number === undefined || prefersReducedMotion()) return;
  const [start, end] = [centreOf(from ?? last), centreOf(last)];
  const slide = { transform: `translate(${start.x - end.x}px, ${start.y - end.y}px)` };
  const first = from === undefined ? { transform: "scale(1.35)", opacity: 0 } : slide;
  for (const part of layer.querySelectorAll(`[data-square="${last}"] > *, .last > circle`)) {
    part.animate([first, {}], { duration: 220, easing: "ease-out" });
  }
}

/** @param {Frame} frame */
function describeFrame({ pieces, cells }) {
  const { rows, columns, drawing } = contents.start;
  if (drawing) {
    const row = (/** @type {number} */ index) =>
      cells.slice(index * columns, (index + 1) * columns).flatMap((text) => (text === null ? [] : [text || "empty"]));
    const fromTop = Array.from({ length: rows }, (_, down) => row(rows - 1 - down).join(" "));
    return `The board, from the top. ${fromTop.join("; ")}.`;
  }
  const name = (/** @type {number} */ square) => `(${Math.floor(square / columns) + 1} ${(square % columns) + 1})`;
  const held = (/** @type {number} */ piece) =>
    pieces.flatMap((here, square) => (here === piece ? [name(square)] : [])).join(" ") || "nothing";
  return `The board. X holds ${held(1)}. O holds ${held(2)}.`;
}

/** Stands in for the board of a game that has none. */
function makeMoveSheet() {
  const [layer, size] = [svg("g"), { width: 800, height: 520 }];
  const sheet = svg("rect", { ...size, fill: "url(#wood)" });
  const element = svg("svg", { class: "board", viewBox: `0 0 ${size.width} ${size.height}`, role: "img" }, sheet, layer);

  /** @param {Frame} frame */
  function draw({ latest }) {
    const rows = latest.map(({ side, number, said }, index) =>
      placed(
        { x: 0, y: 60 + index * 80 },
        index === latest.length - 1 ? "sheet latest" : "sheet",
        svg("text", { class: "number", x: 110 }, number),
        svg("use", { href: `#piece-${side + 1}`, transform: "translate(165) scale(0.7)" }),
        svg("text", { x: 220, "font-size": Math.min(44, 1000 / said.length) }, said),
      ),
    );
    fill(layer, rows.length > 0 ? rows : placed({ x: 60, y: 60 }, "sheet", svg("text", {}, "No move yet")));
    element.setAttribute("aria-label", `The latest moves: ${latest.map(({ said }) => said).join(" ") || "none"}.`);
  }
  return { element, draw };
}

/** @returns {{ element: SVGElement, draw: (frame: Frame, isNext?: boolean) => void }} */
export function makeBoard() {
  if (contents.start.rows === 0) return makeMoveSheet();
  const layer = svg("g");
  const viewBox = Object.values(viewOfBoard()).join(" ");
  const element = svg("svg", { class: "board", viewBox, role: "img" }, backdrop(), layer);

  /**
   * @param {Frame} frame
   * @param {boolean} isNext whether it follows straight on from the frame shown
   */
  function draw(frame, isNext = false) {
    const pieces = frame.pieces.map((piece, square) => {
      const parts = cellContents(piece, frame.cells[square]);
      if (parts.length === 0) return null;
      const group = placed(centreOf(square), piece ? "piece" : "cell", ...parts);
      group.dataset.square = String(square);
      return group;
    });
    fill(layer, traces(frame), pieces, highlights(frame));
    element.setAttribute("aria-label", describeFrame(frame));
    if (isNext) animateArrival(frame, layer);
  }
  return { element, draw };
}
