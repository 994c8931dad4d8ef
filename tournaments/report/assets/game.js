// The pages of one game and of one match.

import { SIDES, cardOf, scoreOf } from "./card.js";
import { engineName, loadEngine, loadGame } from "./data.js";
import { count, fill, html, prose, stone } from "./dom.js";
import { Replay } from "./replay.js";

/** @param {Game} game */
function verdictOf(game) {
  const state = game.toMove === undefined ? "No result" : "In play";
  const result = game.result ? SIDES.map((side) => scoreOf(game, side)).join("–") : state;
  return [
    html("p", { class: "result" }, html("b", {}, result), game.reason && html("span", { class: "tag" }, game.reason)),
    html("p", { class: "explanation" }, prose(game.explanation)),
    ...game.notes.map((note) => html("p", { class: "note" }, prose(note))),
  ];
}

/**
 * @param {Game} game
 * @param {Side} side
 */
function logOf(game, side) {
  const { name, private: own } = game.players[side];
  if (!own) return null;
  const { facts, view, log } = own;
  return html(
    "div",
    { class: "log" },
    html("h3", { class: "player" }, stone(side), html("span", { class: "name" }, `${name}’s log`)),
    html("p", { class: "note" }, facts),
    view && html("p", { class: "note" }, view),
    log
      ? html("pre", { tabindex: 0 }, log.text)
      : html("p", { class: "panel quiet" }, "It printed nothing but its replies."),
    log?.whole &&
      html("a", { href: `../logs/${encodeURIComponent(log.whole)}` }, "The whole log, in the results folder"),
  );
}

/** @param {(Node | string)[]} names */
function versus([one, other]) {
  return html("h2", { class: "title" }, one, html("i", {}, " v "), other);
}

/** @param {(string | false)[]} parts */
export function eyebrow(...parts) {
  return html("p", { class: "eyebrow" }, parts.filter(Boolean).join(" · "));
}

/**
 * @param {string[]} words the game's id, and how many steps into it to start
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function gameView([id, step], signal) {
  let game = await loadGame(id);
  const replay = new Replay(game, /^\d+$/.test(step) ? Number(step) : Infinity, signal);
  const [verdict, logs] = [html("div", { class: "verdict panel" }), html("div", { class: "logs" })];
  const tell = () => {
    fill(verdict, verdictOf(game));
    fill(
      logs,
      SIDES.map((side) => logOf(game, side)),
    );
  };
  tell();

  /** @param {News} news */
  async function hear({ games, isRevised }) {
    const inPlay = games.find((other) => other.id === id);
    const fresh = inPlay ?? (isRevised ? await loadGame(id).catch(() => game) : game);
    // Between its last move and its verdict, a game is neither in play nor played.
    if ((!inPlay && !fresh.result) || JSON.stringify(fresh) === JSON.stringify(game)) return;
    replay.update((game = fresh));
    tell();
  }

  const names = game.players.map(({ name }) => name);
  const keys = html("p", { class: "note keys" }, prose("`←` `→` step, `Home` and `End` jump, and `Space` plays."));
  const element = html(
    "div",
    {},
    html(
      "p",
      { class: "eyebrow" },
      game.place && `${game.place} · `,
      `Game ${game.number} of the match · `,
      html("span", { class: "id" }, id),
    ),
    versus(names.map(engineName)),
    html(
      "div",
      { class: "replay" },
      replay.stage,
      html("div", { class: "beside" }, verdict, replay.clocks, replay.moves, keys),
    ),
    logs,
  );
  return { title: names.join(" v "), element, hear };
}

/**
 * @param {string[]} words the stage and the two engines
 * @returns {Promise<View>}
 */
export async function matchView([stage, name, opponent]) {
  const { games } = await loadEngine(name);
  const lines = games.filter((line) => line.opponent === opponent && line.stage === Number(stage));
  if (lines.length === 0) throw new Error(`${name} and ${opponent} do not meet in stage ${stage}.`);
  const cards = (await Promise.all(lines.map((line) => loadGame(line.id)))).map(cardOf);
  const element = html(
    "div",
    {},
    eyebrow(lines[0].place, `A match of ${count(lines.length, "game")}`),
    versus([name, opponent].map(engineName)),
    html("div", { class: "cards" }, cards),
  );
  return { title: `${name} v ${opponent}`, element };
}
