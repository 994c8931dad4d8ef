// Draws a frame. It knows pieces and marks, and no rules.

import { contents } from "./data.js";
import { fill, prefersReducedMotion, svg } from "./dom.js";

const SQUARE = 100;
const CROSS = "M-24-24 24 24M24-24-24 24";

/** @typedef {{ x: number, y: number }} Point */

/** The frame round the squares, which holds the numbers. */
function margin() {
  return 30 + contents.board * 4;
}

/**
 * Row 1 is at the bottom.
 * @param {number} square
 * @returns {Point}
 */
export function centreOf(square) {
  const size = contents.board;
  return { x: ((square % size) + 0.5) * SQUARE, y: (size - Math.floor(square / size) - 0.5) * SQUARE };
}

/**
 * The place on the frame that is nearest to a square off the board.
 * @param {number[]} square
 * @returns {Point}
 */
function edgeNear([row, column]) {
  const width = contents.board * SQUARE;
  const clamp = (/** @type {number} */ at) => Math.max(-margin() / 2, Math.min(width + margin() / 2, at));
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

function backdrop() {
  const [size, edge] = [contents.board, margin()];
  const width = size * SQUARE;
  const lines = Array.from({ length: size }, (_, index) => index);
  const grid = lines.slice(1).map((line) => `M${line * SQUARE} 0v${width}M0 ${line * SQUARE}h${width}`);
  const numbers = lines.flatMap((line) => [
    svg("text", { class: "row", x: -edge / 2, y: centreOf(line * size).y }, line + 1),
    svg("text", { x: centreOf(line).x, y: width + edge / 2 }, line + 1),
  ]);
  const whole = width + 2 * edge;
  return [
    svg("rect", { x: -edge, y: -edge, width: whole, height: whole, fill: "url(#wood)" }),
    svg("rect", { class: "field", width, height: width }),
    svg("path", { class: "grid", d: grid.join("") }),
    svg("g", { class: "numbers", "font-size": edge * 0.42 }, numbers),
  ];
}

/**
 * @param {Frame} frame
 * @param {Mark} wanted
 */
function squaresMarked(frame, wanted) {
  return frame.marks.filter(({ mark }) => mark === wanted).map(({ square }) => square);
}

/** @param {Point[]} points */
function pathThrough(points) {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${y}`).join("");
}

/**
 * What lies under the pieces: the line that won, the way that a piece came, and the pieces that it took.
 * @param {Frame} frame
 */
function traces(frame) {
  const [winning, from, last] = /** @type {Mark[]} */ (["winning", "from", "last"]).map((mark) =>
    squaresMarked(frame, mark).map(centreOf),
  );
  const taken = (/** @type {number} */ square) =>
    frame.before[square] ? [svg("use", { href: `#piece-${frame.before[square]}` })] : [];
  return [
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
  const ringed = (/** @type {Mark} */ mark, /** @type {number} */ radius) =>
    squaresMarked(frame, mark).map((square) => placed(centreOf(square), `mark ${mark}`, svg("circle", { r: radius })));
  return [
    ...ringed("winning", 42),
    ...ringed("last", 15),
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
  for (const part of layer.querySelectorAll(`[data-square="${last}"] > use, .last > circle`)) {
    part.animate([first, {}], { duration: 220, easing: "ease-out" });
  }
}

/** @param {Frame} frame */
function describeFrame({ pieces }) {
  const size = contents.board;
  const name = (/** @type {number} */ square) => `(${Math.floor(square / size) + 1} ${(square % size) + 1})`;
  const held = (/** @type {number} */ piece) =>
    pieces.flatMap((here, square) => (here === piece ? [name(square)] : [])).join(" ") || "nothing";
  return `The board. X holds ${held(1)}. O holds ${held(2)}.`;
}

export function makeBoard() {
  const [edge, layer] = [margin(), svg("g")];
  const whole = contents.board * SQUARE + 2 * edge;
  const viewBox = `${-edge} ${-edge} ${whole} ${whole}`;
  const element = svg("svg", { class: "board", viewBox, role: "img" }, backdrop(), layer);

  /**
   * @param {Frame} frame
   * @param {boolean} isNext whether it follows straight on from the frame shown
   */
  function draw(frame, isNext = false) {
    const pieces = frame.pieces.map((piece, square) => {
      if (!piece) return null;
      const group = placed(centreOf(square), "piece", svg("use", { href: `#piece-${piece}` }));
      group.dataset.square = String(square);
      return group;
    });
    fill(layer, traces(frame), pieces, highlights(frame));
    element.setAttribute("aria-label", describeFrame(frame));
    if (isNext) animateArrival(frame, layer);
  }
  return { element, draw };
}
