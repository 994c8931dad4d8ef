// A game's analysis: the graph, what is said of each mistake, and the lines to try on the board.

import { advantageGraph } from "./advantage.js";
import { fill, html, stone, svg } from "./dom.js";
import { framesOf } from "./frames.js";
import { centreOf } from "./grid.js";

/** @typedef {import("./replay.js").Replay} ReplayOfGame */

/**
 * @param {Frame} frame
 * @param {Mark} wanted
 */
function markedPoint({ marks }, wanted) {
  const found = marks.find(({ mark }) => mark === wanted);
  return found && centreOf(found.square);
}

/**
 * Shows a move that has not been made yet: a ring where it ends, and an arrow from where it starts.
 * @param {Frame | undefined} frame the one after that move
 * @param {string} className
 */
function proposal(frame, className) {
  const [from, to] = frame ? [markedPoint(frame, "from"), markedPoint(frame, "last")] : [];
  if (!to) return null;
  const sign = className === "better" ? "M-17 1l12 12 22-25" : "M-14-14 14 14M14-14-14 14";
  return svg(
    "g",
    { class: `proposal ${className}` },
    from && svg("path", { class: "way", d: `M${from.x} ${from.y}L${to.x} ${to.y}` }),
    svg("g", { transform: `translate(${to.x} ${to.y})` }, svg("circle", { r: 33 }), svg("path", { d: sign })),
  );
}

/**
 * Numbers the pieces that a line has played, where they still stand.
 * @param {Frame[]} line as far as it is shown
 */
function lineNumbers(line) {
  const { pieces } = line[line.length - 1];
  const numbers = new Map(line.map(({ marks }, index) => [marks.find(({ mark }) => mark === "last")?.square, index]));
  return [...numbers].map(([square, index]) => {
    if (square === undefined || !pieces[square]) return null;
    return svg("text", { class: `line-number on-${pieces[square]}`, ...centreOf(square) }, index + 1);
  });
}

/**
 * The frames of a line that leaves the game after so many moves.
 * @param {Game} game
 * @param {number} moves
 * @param {Step[]} steps
 */
function framesOfLine(game, moves, steps) {
  return framesOf({ ...game, steps: [...game.steps.slice(0, moves), ...steps] }).slice(moves + 1);
}

/**
 * @param {string} className
 * @param {() => void} act
 * @param {(Node | string)[]} label
 */
function chip(className, act, ...label) {
  const button = html("button", { type: "button", class: className }, label);
  button.addEventListener("click", () => {
    act();
    button.ariaPressed = "true";
  });
  return button;
}

/**
 * A button for each move of a line, and one for all of it.
 * @param {string} title
 * @param {number} moves how many of the game's moves come before it
 * @param {Frame[]} line
 * @param {ReplayOfGame} replay
 */
function lineButtons(title, moves, line, replay) {
  const show = (/** @type {number} */ length) => {
    const shown = line.slice(0, length);
    const caption = `Not played: ${title.toLowerCase()}, ${length} of ${line.length} moves`;
    // The numbers take the place of the last move's dot.
    const frame = { ...shown[length - 1], marks: shown[length - 1].marks.filter(({ mark }) => mark !== "last") };
    replay.showAside(moves, { frame, caption, marks: lineNumbers(shown) });
  };
  const buttons = line.map(
    ({ turn }, index) => turn && chip("move", () => show(index + 1), stone(turn.side), turn.said),
  );
  return html("p", { class: "line" }, chip("whole", () => show(line.length), title), buttons);
}

/**
 * @param {Game} game
 * @param {Statement} statement
 * @param {ReplayOfGame} replay
 */
function statementPanel(game, { title, certainty, text, isTurningPoint, number, better, instead, allowed }, replay) {
  const tag = html("span", { class: `tag ${certainty.replace(" ", "-")}` }, certainty);
  const heading = html("summary", {}, html("b", {}, title), number !== null && ` at move ${number} `, tag);
  const attributes = { class: isTurningPoint ? "statement turning-point" : "statement", open: title !== "Missed win" };
  if (number === null) return html("details", attributes, heading, html("p", {}, text));
  const [alternative, refutation] = [framesOfLine(game, number - 1, instead), framesOfLine(game, number, allowed)];
  const compare = () => {
    const [before, played] = framesOf(game).slice(number - 1);
    const caption = `Before move ${number}: ${played.turn?.said} was played, and the search prefers (${better?.join(" ")})`;
    const marks = [proposal(played, "played"), proposal(alternative[0], "better")];
    replay.showAside(number - 1, { frame: before, caption, marks });
  };
  return html(
    "details",
    attributes,
    heading,
    html("p", {}, text),
    html("p", { class: "line" }, chip("whole", compare, "The better move")),
    refutation.length > 0 && lineButtons("The winning line", number, refutation, replay),
    alternative.length > 1 && lineButtons("The win that was missed", number - 1, alternative, replay),
  );
}

/**
 * Fills `panel` with the game's analysis, if it has one, and keeps it in step with the replay.
 * @param {HTMLElement} panel
 * @param {Game} game
 * @param {ReplayOfGame} replay
 */
export function drawAnalysis(panel, game, replay) {
  const { analysis } = game;
  panel.hidden = !analysis;
  if (!analysis) return replay.onShow(() => {});
  const graph = advantageGraph(game, analysis, (moves) => replay.seek(moves));
  fill(
    panel,
    graph.element,
    analysis.statements.map((statement) => statementPanel(game, statement, replay)),
  );
  replay.onShow((index) => {
    graph.moveCursor(index);
    panel.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  });
}
