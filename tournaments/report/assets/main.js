// Shows the view that the address names.

import { followArena, noteServedParts } from "./arena.js";
import { makeBoard } from "./board.js";
import { bracketView } from "./bracket.js";
import { cardOf } from "./card.js";
import { LoadError, contents } from "./data.js";
import { fill, html, prose } from "./dom.js";
import { engineView } from "./engine.js";
import { firstFrame } from "./frames.js";
import { gameView, matchView } from "./game.js";
import { liveView } from "./live.js";
import { colourDiscs } from "./pieces.js";
import { presentView } from "./present.js";
import { projectorView } from "./projector.js";
import { followServer } from "./server.js";
import { rememberState } from "./state.js";
import { activateTables, printedParts } from "./tables.js";

/** @type {Map<string, (words: string[], signal: AbortSignal) => View | Promise<View>>} */
const VIEWS = new Map(
  Object.entries({
    game: gameView,
    match: matchView,
    engine: engineView,
    bracket: bracketView,
    live: liveView,
    projector: projectorView,
    present: presentView,
  }),
);

const viewSection = /** @type {HTMLElement} */ (document.getElementById("view"));
let leaving = new AbortController();
/** @type {View | undefined} */
let currentView;
/** How to put each entry of the browser's history back as the reader left it. @type {Map<number, () => void>} */
const leftAt = new Map();
let historyEntry = numberHistoryEntry();
/** Following a link may take the focus away before the page hears of it. @type {Element | null} */
let lastFocused = null;

/** @returns {number} */
function numberHistoryEntry() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

/** The words of the address after `#`. A student's file starts on that student's engine. */
function addressWords() {
  const { source } = contents;
  const words = location.hash.slice(1).split("/");
  const isKnown = VIEWS.has(words[0]) || document.getElementById(words[0])?.matches(".page:not(#view)");
  if (source.kind !== "bundle") return isKnown ? words : [document.querySelector(".page")?.id ?? ""];
  return isKnown && location.hash !== "#engine" ? words : ["engine", encodeURIComponent(source.engines[0].name)];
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
    const title = error instanceof LoadError ? "This could not be loaded" : "Not found";
    const why = html("p", {}, prose(error instanceof Error ? error.message : String(error)));
    return { title, element: html("div", {}, html("h2", { class: "title" }, title), why) };
  }
}

/** @param {boolean} keepsState whether it is the same view again, with newer results */
async function route(keepsState = false) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const address = addressWords();
  currentView = undefined;
  const view = await makeView(address, signal);
  if (signal.aborted) return;
  currentView = view;
  const restore = keepsState ? rememberState(viewSection) : undefined;
  fill(viewSection, view?.element);
  activateTables(viewSection);
  restore?.();
  const shown = view ? viewSection : document.getElementById(address[0]);
  for (const page of document.querySelectorAll(".page")) page.classList.toggle("shown", page === shown);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${address[0]}` ? "page" : null;
  }
  document.documentElement.classList.toggle("projecting", ["projector", "present"].includes(address[0]));
  document.documentElement.classList.toggle("presenting", address[0] === "present");
  document.title = [view?.title, document.querySelector("h1")?.textContent].filter(Boolean).join(" · ");
  return shown;
}

/** A new address starts at the top. Back and Forward return to where the reader was. */
async function navigate() {
  const [top, restoreState] = [scrollY, rememberState(document.querySelector(".shown") ?? viewSection, lastFocused)];
  leftAt.set(historyEntry, () => {
    restoreState();
    scrollTo(0, top);
  });
  historyEntry = numberHistoryEntry();
  const shown = await route();
  if (!shown) return;
  shown.focus({ preventScroll: true });
  scrollTo(0, 0);
  leftAt.get(historyEntry)?.();
}

function drawSideBoards() {
  const [best] = contents.featured;
  if (best) document.getElementById("featured")?.replaceChildren(html("h2", {}, "At the top"), cardOf(best));
  const board = makeBoard();
  board.draw(firstFrame());
  document.getElementById("first-position")?.replaceChildren(board.element);
}

/** @param {Update} update */
function updatePage(update) {
  currentView?.onUpdate?.(update);
  if (!update.isRevised) return;
  drawSideBoards();
  if (currentView && !currentView.onUpdate) route(true);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && !target.matches(".page")) lastFocused = target;
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (!document.documentElement.matches(".projecting") || ctrlKey || metaKey) return;
  // A clicker has an Escape too, and the standings name the winner.
  if (key === "Escape" && !document.documentElement.matches(".presenting")) location.hash = "standings";
  if (key === "f") document.documentElement.requestFullscreen();
});
// The address names a section, and the browser would scroll the masthead away to reach it.
addEventListener("load", () => scrollTo(0, 0));
addEventListener("beforeprint", () => {
  if (document.querySelector(".printed-part")) return;
  for (const table of document.querySelectorAll("table")) {
    if (table.matches(".shown .cross")) table.parentElement?.after(...printedParts(table));
  }
});
addEventListener("afterprint", () => document.querySelectorAll(".printed-part").forEach((part) => part.remove()));

colourDiscs();
noteServedParts();
activateTables(document);
drawSideBoards();
route();
if (contents.source.kind === "server") followServer(updatePage);
if (contents.source.kind === "arena") followArena(updatePage);
