// The games in play beside the standings, for a desk or for a projector.

import { makeCard } from "./card.js";
import { contents, engineName, loadGame } from "./data.js";
import { fill, html, prefersStillness } from "./dom.js";

/** A finished game keeps its board for this long, so that its end can be seen. */
const LINGER_MS = 3000;
/** With no game in play for this long, the leaders' games are replayed. */
const IDLE_MS = 10_000;
const SHOW_STEP_MS = 900;
const SHOW_REST_STEPS = 6;
const LADDER_ROWS = { projector: 12, live: 20 };
const MOST_BOARDS = { projector: 8, live: 24 };

/** @typedef {{ card: ReturnType<typeof makeCard>, id: string, endedAt?: number, hasResult?: boolean }} Table */

/**
 * Redraws the standings, sliding each row from where it was.
 * @param {HTMLElement} ladder
 * @param {number} rows
 */
function drawLadder(ladder, rows) {
  const rowsNow = () => [...ladder.querySelectorAll("li")];
  const tops = new Map(rowsNow().map((row) => [row.dataset.name, row.offsetTop]));
  const rung = (/** @type {Contents["engines"][0]} */ { name, rank, group, points }) =>
    html(
      "li",
      { "data-name": name },
      html("span", { class: `rank rank-${rank}` }, rank),
      engineName(name),
      group && html("small", {}, group),
      html("b", {}, points),
    );
  fill(ladder, contents.engines.slice(0, rows).map(rung));
  for (const row of prefersStillness() ? [] : rowsNow()) {
    const shift = (tops.get(row.dataset.name) ?? row.offsetTop) - row.offsetTop;
    if (shift) row.animate([{ transform: `translateY(${shift}px)` }, {}], { duration: 600, easing: "ease-in-out" });
  }
}

/**
 * Gives each game in play a board, which it keeps to its end.
 * @param {Table[]} tables
 * @param {Game[]} games
 * @param {number} most
 */
function seatGames(tables, games, most) {
  const now = performance.now();
  for (const table of tables) {
    table.endedAt = games.some(({ id }) => id === table.id) ? undefined : (table.endedAt ?? now);
  }
  for (const game of games) {
    let table =
      tables.find(({ id }) => id === game.id) ?? tables.find(({ endedAt = now }) => now - endedAt > LINGER_MS);
    if (!table && tables.length < Math.min(most, games.length)) tables.push((table = { card: makeCard(), id: "" }));
    if (table) Object.assign(table, { id: game.id, endedAt: undefined, hasResult: false }).card.show(game);
  }
}

/** @param {Table} table */
async function showResult(table) {
  if (table.endedAt === undefined || table.hasResult) return;
  const game = await loadGame(table.id).catch(() => null);
  if (game?.result && game.id === table.id) Object.assign(table, { hasResult: true }).card.show(game);
}

/**
 * A board on which the leaders' games play themselves, one after another, while it is in the page.
 * @param {AbortSignal} signal
 */
function exhibition(signal) {
  const card = makeCard();
  let [turn, step] = [0, 0];
  const advance = () => {
    const game = contents.onShow[turn % contents.onShow.length];
    if (!game) return;
    card.show(game, prefersStillness() ? game.steps.length : Math.min(step, game.steps.length));
    [turn, step] = step < game.steps.length + SHOW_REST_STEPS ? [turn, step + 1] : [turn + 1, 0];
  };
  advance();
  const timer = setInterval(() => card.element.isConnected && advance(), SHOW_STEP_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return card.element;
}

/**
 * @param {"live" | "projector"} kind
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function arenaView(kind, signal) {
  const [heading, boards, ladder] = [html("h2"), html("div", { class: "boards" }), html("ol", { class: "ladder" })];
  const onShow = exhibition(signal);
  /** @type {Table[]} */
  const tables = [];

  function arrange() {
    const idle = contents.onShow.length > 0 ? [onShow] : [];
    const cards = tables.length > 0 ? tables.map(({ card }) => card.element) : idle;
    heading.textContent = tables.length > 0 ? "In play" : idle.length > 0 ? "The leaders’ games" : "No game is in play";
    if (cards.length === boards.childElementCount && cards.every((card) => card.parentElement === boards)) return;
    fill(boards, cards);
    const rows = cards.length > 3 ? 2 : 1;
    boards.classList.toggle("sideways", cards.length === 4);
    boards.classList.toggle("crowded", cards.length > 4);
    boards.style.cssText = `--rows:${rows};--columns:${Math.max(1, Math.ceil(cards.length / rows))}`;
  }

  /** @param {News} news */
  function hear({ games, isRevised }) {
    seatGames(tables, games, MOST_BOARDS[kind]);
    const now = performance.now();
    tables.splice(0, Infinity, ...tables.filter(({ endedAt = now }) => now - endedAt < IDLE_MS));
    if (isRevised) drawLadder(ladder, LADDER_ROWS[kind]);
    tables.forEach(showResult);
    arrange();
  }

  arrange();
  drawLadder(ladder, LADDER_ROWS[kind]);
  const standings = html("div", { class: "ranking" }, html("h2", {}, "Standings"), ladder);
  const element = html("div", { class: "arena" }, html("div", { class: "floor" }, heading, boards), standings);
  return { title: kind === "live" ? "Live" : "Projector", element, hear };
}
