// The boards of the games in play, or else one on which the leaders' games are replayed.

import { makeCard } from "./card.js";
import { contents } from "./data.js";
import { fill, html, prefersReducedMotion } from "./dom.js";
import { afterPlay } from "./server.js";

/** A finished game keeps its board for this long, so that its end can be seen. */
const MIN_ENDED_MS = 3000;
/** A board that has had no game for this long is taken away. */
const MAX_ENDED_MS = 10_000;
const REPLAY_STEP_MS = 900;
/** The last position of a replay stays for this many steps. */
const REPLAY_PAUSE_STEPS = 6;

/** @typedef {{ card: ReturnType<typeof makeCard>, game: Game, seenAt: number }} Slot */

/**
 * Gives each game in play a board, which it keeps to its end.
 * @param {Slot[]} slots
 * @param {Game[]} games
 * @param {number} maxBoards
 */
function assignBoards(slots, games, maxBoards) {
  const now = performance.now();
  const isInPlay = (/** @type {Slot} */ slot) => games.some(({ id }) => id === slot.game.id);
  for (const game of games) {
    let slot =
      slots.find((other) => other.game.id === game.id) ??
      slots.find((other) => !isInPlay(other) && now - other.seenAt > MIN_ENDED_MS);
    if (!slot && slots.length < Math.min(maxBoards, games.length)) {
      slots.push((slot = { card: makeCard(), game, seenAt: now }));
    }
    if (slot) Object.assign(slot, { game, seenAt: now }).card.show(game);
  }
  slots.filter((slot) => !isInPlay(slot) && !slot.game.result).forEach(showEnd);
  return slots.filter(({ seenAt }) => now - seenAt < MAX_ENDED_MS);
}

/** @param {Slot} slot */
async function showEnd(slot) {
  const { game } = slot;
  const ended = await afterPlay(game, slot.seenAt);
  if (slot.game === game) slot.card.show((slot.game = ended));
}

/**
 * A board on which the leaders' games play themselves, one after another, while it is in the page.
 * @param {AbortSignal} signal
 */
function featuredBoard(signal) {
  const card = makeCard();
  let [turn, step] = [0, 0];
  const advance = () => {
    const game = contents.featured[turn % contents.featured.length];
    if (!game) return;
    card.show(game, prefersReducedMotion() ? game.steps.length : Math.min(step, game.steps.length));
    [turn, step] = step < game.steps.length + REPLAY_PAUSE_STEPS ? [turn, step + 1] : [turn + 1, 0];
  };
  const timer = setInterval(() => card.element.isConnected && advance(), REPLAY_STEP_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return () => {
    if (!card.element.isConnected) advance();
    return card.element;
  };
}

/**
 * @param {number} maxBoards
 * @param {AbortSignal} signal
 */
export function makeBoards(maxBoards, signal) {
  const [heading, boards] = [html("h2"), html("div", { class: "boards" })];
  const featured = featuredBoard(signal);
  /** @type {Slot[]} */
  let slots = [];

  /** @param {Game[]} games those in play */
  function show(games) {
    slots = assignBoards(slots, games, maxBoards);
    const isReplaying = slots.length === 0 && contents.featured.length > 0;
    const cards = isReplaying ? [featured()] : slots.map(({ card }) => card.element);
    const isInPlay = games.length > 0 || slots.some(({ game }) => game.toMove !== undefined);
    heading.textContent = isReplaying ? "The leaders’ games" : isInPlay ? "In play" : "No game is in play";
    if (cards.length !== boards.childElementCount || cards.some((card) => card.parentElement !== boards)) {
      fill(boards, cards);
    }
  }

  show([]);
  return { element: html("div", { class: "in-play" }, heading, boards), boards, show };
}
