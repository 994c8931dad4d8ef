// Shows the view that the address names.

import { arenaView } from "./arena.js";
import { makeBoard } from "./board.js";
import { cardOf } from "./card.js";
import { contents } from "./data.js";
import { fill, html } from "./dom.js";
import { engineView } from "./engine.js";
import { followServer } from "./feed.js";
import { firstFrame } from "./frames.js";
import { gameView, matchView } from "./game.js";
import { makeNavigable, makeSortable } from "./tables.js";

/** @type {Map<string, (words: string[], signal: AbortSignal) => View | Promise<View>>} */
const VIEWS = new Map(
  Object.entries({
    game: gameView,
    match: matchView,
    engine: engineView,
    live: (/** @type {string[]} */ _, /** @type {AbortSignal} */ signal) => arenaView("live", signal),
    projector: (/** @type {string[]} */ _, /** @type {AbortSignal} */ signal) => arenaView("projector", signal),
  }),
);

const stageForViews = /** @type {HTMLElement} */ (document.getElementById("view"));
let leaving = new AbortController();
/** @type {View | undefined} */
let currentView;

/** The words of the address after `#`. A student's file starts on that student's engine. */
function addressWords() {
  const { source } = contents;
  const words = location.hash.slice(1).split("/");
  if (VIEWS.has(words[0]) || document.getElementById(words[0])?.matches(".page[data-refresh]")) return words;
  return source.kind === "bundle" ? ["engine", encodeURIComponent(source.engine.name)] : ["standings"];
}

/**
 * @param {string[]} address
 * @param {AbortSignal} signal
 * @returns {Promise<View | undefined>}
 */
async function makeView([kind, ...words], signal) {
  try {
    return await VIEWS.get(kind)?.(words.map(decodeURIComponent), signal);
  } catch (error) {
    const why = html("p", {}, error instanceof Error ? error.message : String(error));
    return { title: "Not found", element: html("div", {}, html("h2", { class: "title" }, "Not found"), why) };
  }
}

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const address = addressWords();
  const view = await makeView(address, signal);
  if (signal.aborted) return;
  currentView = view;
  fill(stageForViews, view?.element);
  const shown = view ? stageForViews : document.getElementById(address[0]);
  for (const page of document.querySelectorAll(".page")) page.classList.toggle("shown", page === shown);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${address[0]}` ? "page" : null;
  }
  document.documentElement.classList.toggle("projecting", address[0] === "projector");
  document.title = [view?.title, document.querySelector("h1")?.textContent].filter(Boolean).join(" · ");
  return shown;
}

/** @param {ParentNode} section */
function enliven(section) {
  for (const table of section.querySelectorAll("table")) {
    (table.matches(".cross") ? makeNavigable : makeSortable)(table);
  }
}

function drawBoardsOnShow() {
  const [best] = contents.onShow;
  if (best) document.getElementById("on-show")?.replaceChildren(html("h2", {}, "At the top"), cardOf(best));
  const board = makeBoard();
  board.draw(firstFrame());
  document.getElementById("first-position")?.replaceChildren(board.element);
}

/** @param {News} news */
function hearNews(news) {
  currentView?.hear?.(news);
  if (!news.isRevised) return;
  drawBoardsOnShow();
  // A view that cannot take news is made again, but not from under the keyboard.
  const isInUse = stageForViews.querySelector(":focus") !== null;
  if (currentView && !currentView.hear && !isInUse) route();
}

addEventListener("hashchange", async () => {
  (await route())?.focus({ preventScroll: true });
  scrollTo(0, 0);
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (!document.documentElement.matches(".projecting") || ctrlKey || metaKey) return;
  if (key === "Escape") location.hash = "standings";
  if (key === "f") document.documentElement.requestFullscreen();
});
// The address names a section, and the browser would scroll the masthead away to reach it.
addEventListener("load", () => scrollTo(0, 0));

enliven(document);
drawBoardsOnShow();
route();
if (contents.source.kind === "server") followServer(hearNews, enliven);
