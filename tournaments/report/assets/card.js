// A game at a glance: its players, its board and how it stands.

import { makeBoard } from "./board.js";
import { fill, html, prose, stone } from "./dom.js";
import { framesOf } from "./frames.js";

/** @type {Side[]} */
export const SIDES = [0, 1];

/**
 * A side's half of the result, such as "1" or "½".
 * @param {Game} game
 * @param {Side} side
 */
export function scoreOf({ result }, side) {
  return result?.split("-")[side].replace("1/2", "½") ?? "";
}

export function makeCard() {
  const board = makeBoard();
  const [players, caption] = [html("div", { class: "players" }), html("p", { class: "caption" })];
  const element = html("a", { class: "card" }, players, board.element, caption);
  /** @type {{ id?: string, index: number, result?: Game["result"] }} */
  let shown = { index: -1 };

  /**
   * Shows a game as it stands, or as it stood after `index` steps.
   * @param {Game} game
   */
  function show(game, index = game.steps.length) {
    if (shown.id === game.id && shown.index === index && shown.result === game.result) return;
    const frame = framesOf(game)[index];
    const isAtEnd = index === game.steps.length;
    const player = (/** @type {Side} */ side) =>
      html(
        "span",
        game.toMove === side ? { class: "player thinking", title: "Thinking" } : { class: "player" },
        stone(side),
        html("span", { class: "name" }, game.players[side].name),
        isAtEnd && html("b", {}, scoreOf(game, side)),
      );
    const { turn } = frame;
    const move = turn?.number ? `Move ${turn.number}: ${game.players[turn.side].name} played ${turn.said}` : "";
    element.href = `#game/${game.id}`;
    fill(players, SIDES.map(player));
    fill(caption, isAtEnd && (game.result || !move) ? prose(game.explanation) : move);
    board.draw(frame, shown.id === game.id && shown.index < index);
    shown = { id: game.id, index, result: game.result };
  }
  return { element, show };
}

/** @param {Game} game */
export function cardOf(game) {
  const card = makeCard();
  card.show(game);
  return card.element;
}
