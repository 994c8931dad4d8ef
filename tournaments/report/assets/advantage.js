// The graph of who stood better. What is proven is solid, and an estimate is pale.

import { fill, html, svg } from "./dom.js";

const GRAPH = { width: 440, height: 112, left: 20, right: 2, top: 14, bottom: 16 };

/**
 * @param {Game} game
 * @param {Analysis["values"][0]} value
 */
function describeValue(game, value) {
  if (!value) return "not known";
  const [lead, isProven] = value;
  const { name } = game.players[lead < 0 ? 1 : 0];
  if (isProven) return lead === 0 ? "a proven draw" : `a proven win for ${name}`;
  return Math.abs(lead) < 20 ? "estimated to be about level" : `estimated to favour ${name}`;
}

/**
 * @param {Game} game
 * @param {Analysis} analysis
 * @param {(moves: number) => void} seek
 */
export function advantageGraph(game, { values, statements }, seek) {
  const step = (GRAPH.width - GRAPH.left - GRAPH.right) / values.length;
  const reach = (GRAPH.height - GRAPH.top - GRAPH.bottom) / 2;
  const middle = GRAPH.top + reach;
  const x = (/** @type {number} */ moves) => GRAPH.left + (moves + 0.5) * step;
  const column = { y: GRAPH.top, width: step, height: 2 * reach };

  const bars = values.map((value, moves) => {
    const [lead, isProven] = value ?? [0, false];
    const height = Math.max(1.5, (Math.abs(lead) / 100) * reach);
    const y = lead > 0 ? middle - height : lead < 0 ? middle : middle - height / 2;
    const bar = svg(
      "g",
      {},
      svg("title", {}, `${moves ? `After move ${moves}` : "The start"}: ${describeValue(game, value)}`),
      svg("rect", { class: "target", x: x(moves - 0.5), ...column }),
      value && svg("rect", { class: isProven ? "proven" : "estimate", x: x(moves - 0.42), y, width: step * 0.84, height }),
    );
    bar.addEventListener("click", () => seek(moves));
    return bar;
  });
  const marks = statements.map(({ number, isTurningPoint }) => {
    if (number === null) return null;
    const top = `M${x(number)} ${GRAPH.top}`;
    const d = isTurningPoint ? `${top}v${2 * reach}${top}m-6-11h12l-6 9z` : `${top}m0-11l4.5 4.5-4.5 4.5-4.5-4.5z`;
    return svg("path", { class: isTurningPoint ? "turning-point" : "missed-win", d });
  });
  const every = [5, 10, 20, 50, 100].find((moves) => values.length / moves <= 9) ?? 200;
  const numbers = values.map(
    (_, moves) => moves % every === 0 && svg("text", { x: x(moves), y: GRAPH.height - 3 }, moves),
  );
  const stones = [-1, 1].map((sign, side) =>
    svg("use", { href: `#piece-${side + 1}`, transform: `translate(8 ${middle + sign * (reach - 8)}) scale(0.19)` }),
  );
  const cursor = svg("g", { class: "cursor" });
  const label = `Who stood better after each move: ${game.players[0].name} above the line, and ${game.players[1].name} below`;
  const element = html(
    "figure",
    {},
    svg(
      "svg",
      { class: "advantage", viewBox: `0 0 ${GRAPH.width} ${GRAPH.height}`, role: "img", "aria-label": label },
      cursor,
      svg("path", { class: "level", d: `M${GRAPH.left} ${middle}H${GRAPH.width - GRAPH.right}` }),
      bars,
      marks,
      numbers,
      stones,
    ),
    html("figcaption", { class: "note" }, "Who stood better after each move. Solid bars are proven, and pale ones are estimates."),
  );

  /** @param {number} moves */
  function moveCursor(moves) {
    fill(cursor, svg("rect", { x: x(Math.min(moves, values.length - 1) - 0.5), ...column }));
  }
  return { element, moveCursor };
}
