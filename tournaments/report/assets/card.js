// A game at a glance: its players, its board and how it stands.

import { makeBoard } from "./board.js";
import { fill, html, nameOf, prose, stone } from "./dom.js";
import { framesOf } from "./frames.js";

/** @type {Side[]} */
export const SIDES = [0, 1];

/**
 * A side's half of the result, such as "1" or "½".
 * @param {Pick<Game, "result">} game
 * @param {Side} side
 */
export function scoreOf({ result }, side) {
  return result?.split("-")[side].replace("1/2", "½") ?? "";
}

/**
 * @param {Game} game
 * @param {Side} side
 * @param {boolean} isAtEnd
 */
function playerRow(game, side, isAtEnd) {
  return html(
    "span",
    game.toMove === side ? { class: "player thinking", title: "Thinking" } : { class: "player" },
    stone(side),
    nameOf(game.players[side].name),
    isAtEnd && html("b", {}, scoreOf(game, side)),
  );
}

export function makeCard() {
  const board = makeBoard();
  const [place, caption] = [html("p", { class: "eyebrow place" }), html("p", { class: "caption" })];
  const players = html("div", { class: "players" });
  const element = html("a", { class: "card" }, place, players, board.element, caption);
  /** @type {{ game?: Game, index: number }} */
  let shown = { index: -1 };

  /**
   * Shows a game as it stands, or as it stood after `index` steps.
   * @param {Game} game
   */
  function show(game, index = game.steps.length) {
    const isSameGame = shown.game?.id === game.id;
    if (isSameGame && shown.index === index && shown.game?.explanation === game.explanation) return;
    const frame = framesOf(game)[index];
    const isAtEnd = index === game.steps.length;
    const { turn } = frame;
    const move = turn?.number ? `Move ${turn.number}: ${game.players[turn.side].name} played ${turn.said}` : "";
    element.href = `#game/${game.id}`;
    place.textContent = game.place;
    fill(
      players,
      SIDES.map((side) => playerRow(game, side, isAtEnd)),
    );
    fill(caption, isAtEnd && (game.toMove === undefined || !move) ? prose(game.explanation) : move);
    board.draw(frame, isSameGame && shown.index < index);
    shown = { game, index };
  }
  return { element, show };
}

/** @param {Game} game */
export function cardOf(game) {
  const card = makeCard();
  card.show(game);
  return card.element;
}
