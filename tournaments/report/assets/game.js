// The pages of one game and of one match.

import { drawAnalysis } from "./analysis.js";
import { SIDES, cardOf, scoreOf } from "./card.js";
import { contents, engineName, loadEngine, loadGame } from "./data.js";
import { count, fill, html, nameOf, prose, stone } from "./dom.js";
import { Replay } from "./replay.js";
import { afterPlay } from "./server.js";

/** @param {Game} game */
function verdictOf(game) {
  const state = game.isSetAside ? "Set aside" : game.toMove === undefined ? "No result" : "In play";
  const result = game.result ? SIDES.map((side) => scoreOf(game, side)).join("–") : state;
  return [
    html("p", { class: "result" }, html("b", {}, result), game.reason && html("span", { class: "tag" }, game.reason)),
    html("p", { class: "explanation" }, prose(game.explanation)),
    ...game.notes.map((note) => html("p", { class: "note" }, prose(note))),
    ...earlierResults(game),
  ];
}

/** @param {Game} game */
function earlierResults({ earlier }) {
  const item = (/** @type {Game["earlier"][0]} */ old) =>
    html(
      "li",
      {},
      html("b", {}, SIDES.map((side) => scoreOf(old, side)).join("–")),
      " ",
      html("span", { class: "tag" }, old.reason),
      " ",
      prose(old.sentence),
    );
  const heading = html("h3", {}, "Earlier results, which no longer count");
  return earlier.length > 0 ? [html("div", { class: "earlier" }, heading, html("ul", {}, earlier.map(item)))] : [];
}

/**
 * @param {Game} game
 * @param {Side} side
 */
function logOf(game, side) {
  const { name, private: own } = game.players[side];
  if (!own) return null;
  const { facts, view, log, silence } = own;
  return html(
    "div",
    { class: "log" },
    html("h3", { class: "player" }, stone(side), html("span", {}, nameOf(name), "’s log")),
    html("p", { class: "note" }, facts),
    view && html("p", { class: "note" }, view),
    log ? html("pre", { tabindex: 0 }, log.text) : html("p", { class: "panel quiet" }, silence),
    contents.source.kind === "folder" &&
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
 * @param {string[]} words the game's id or its start, and how many steps into it to start
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function gameView([start = "", step], signal) {
  let game = await loadGame(start);
  const { id } = game;
  const replay = new Replay(game, /^\d+$/.test(step) ? Number(step) : Infinity, signal);
  const [verdict, logs] = [html("div", { class: "verdict panel" }), html("div", { class: "logs" })];
  const analysis = html("section", { class: "analysis panel", "aria-label": "Analysis" });
  const draw = () => {
    fill(verdict, verdictOf(game));
    drawAnalysis(analysis, game, replay);
    fill(
      logs,
      SIDES.map((side) => logOf(game, side)),
    );
  };
  draw();

  /** When it was last in play, if it has been. @type {number | undefined} */
  let seenAt;

  /** @param {Update} update */
  async function onUpdate({ games, isRevised }) {
    let fresh = games.find((other) => other.id === id);
    if (fresh) seenAt = performance.now();
    else if (seenAt !== undefined && !game.result) fresh = await afterPlay(game, seenAt);
    else if (isRevised) fresh = await loadGame(id).catch(() => game);
    if (!fresh || JSON.stringify(fresh) === JSON.stringify(game)) return;
    replay.update((game = fresh));
    draw();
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
      contents.source.kind === "arena" ? "Game " : `Game ${game.number} of the match · `,
      html("span", { class: "id" }, id),
    ),
    versus(names.map(engineName)),
    html(
      "div",
      { class: "replay" },
      replay.stage,
      html("div", { class: "beside" }, verdict, analysis, replay.clocks, replay.moves, keys),
    ),
    logs,
  );
  return { title: names.join(" v "), element, onUpdate };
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
