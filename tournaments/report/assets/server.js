// Keeps a served page up with the tournament.

import { contents, forgetData, isPublic, loadEverything, loadGame, readContents } from "./data.js";
import { serverHint, serverUrl } from "./data.js";
import { fill, prose } from "./dom.js";
import { rememberState } from "./state.js";
import { activateTables } from "./tables.js";

const POLL_MS = { visible: 250, hidden: 1000, stopped: 2000 };
/** The standings are replaced no more often than this, so that they can be read. */
const MIN_REVISION_MS = 1500;
/** A game's verdict may reach the page this long after the game has left those in play. */
const MAX_VERDICT_DELAY_MS = 5000;

/** The server waits for each of its viewers before it stops. */
const VIEWER = `viewer=${Math.floor(Math.random() * 2 ** 48)}`;
/** @type {"live" | "ended" | "ended without its games" | "lost"} */
let connection = "live";

/** @param {string} url */
async function request(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** The revision that the page shows. */
function shownRevision() {
  return contents.source.kind === "server" ? contents.source.revision : { number: 0, isLast: false };
}

/** Replaces the sections that follow from the results. */
async function revise() {
  const page = new DOMParser().parseFromString(await (await request(serverUrl("./"))).text(), "text/html");
  const { source, start } = readContents(page);
  const isStillPublic = source.kind === "server" && source.public;
  if (isPublic && !isStillPublic) throw new Error("This server shows only real names.");
  // What is already drawn cannot be kept under other names, or for another game.
  const isOtherGame = JSON.stringify(start) !== JSON.stringify(contents.start);
  if (isPublic !== isStillPublic || isOtherGame) return location.reload();
  for (const fresh of page.querySelectorAll("[data-refresh]")) {
    const section = document.getElementById(fresh.id);
    if (!section) continue;
    const restore = rememberState(section);
    section.replaceChildren(...fresh.childNodes);
    activateTables(section);
    restore();
  }
  forgetData();
}

/**
 * @param {boolean} mayRevise
 * @returns {Promise<Update>}
 */
async function poll(mayRevise) {
  const state = await (await request(serverUrl("live.json", VIEWER))).json();
  if (isPublic && !state.public) throw new Error("This server shows only real names.");
  const isRevised = mayRevise && state.revision !== shownRevision().number;
  if (isRevised) await revise();
  connection = "live";
  if (shownRevision().isLast) {
    connection = (await loadEverything().catch(() => false)) ? "ended" : "ended without its games";
    signOff();
  }
  return { games: state.games, isRevised };
}

/** Tells the server not to wait for this page. */
function signOff() {
  fetch(serverUrl("live.json", VIEWER, "done"), { keepalive: true }).catch(() => {});
}

function showConnection() {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  if (notice.dataset.connection === connection) return;
  const words = {
    live: "",
    ended: "The run has ended, and its server too. This page keeps the results and the games until it is closed.",
    "ended without its games": "The run has ended, and these are its results. The games need the server.",
    lost: "The server does not answer, so what this page shows may be out of date.",
  }[connection];
  fill(notice, prose(`${words} ${serverHint()}`));
  notice.dataset.connection = connection;
  notice.hidden = !words;
}

/** A browser slows the timers of a hidden tab to one a minute, but not those of its workers. */
function makeTimer() {
  const script = new Blob(["onmessage = ({ data }) => setTimeout(() => postMessage(0), data);"]);
  const worker = new Worker(URL.createObjectURL(script));
  return (/** @type {number} */ ms) =>
    new Promise((resolve) => {
      worker.onmessage = resolve;
      worker.postMessage(ms);
    });
}

/**
 * Asks the server what is new, for as long as the page is open. A server that starts later is followed too.
 * @param {(update: Update) => void} onUpdate
 */
export async function followServer(onUpdate) {
  // So that a reload stays under aliases.
  if (isPublic) history.replaceState(history.state, "", serverUrl("") + location.hash);
  addEventListener("pagehide", signOff);
  const wait = makeTimer();
  let revisedAt = -Infinity;
  for (;;) {
    const update = await poll(performance.now() - revisedAt > MIN_REVISION_MS).catch(() => {
      if (connection === "live") connection = "lost";
      return { games: [], isRevised: false };
    });
    if (update.isRevised) revisedAt = performance.now();
    showConnection();
    onUpdate(update);
    await wait(POLL_MS[connection !== "live" ? "stopped" : document.hidden ? "hidden" : "visible"]);
  }
}

/**
 * What became of a game that was last in play at `seenAt`.
 * @param {Game} game
 * @param {number} seenAt
 * @returns {Promise<Game>}
 */
export async function afterPlay(game, seenAt) {
  const stored = await loadGame(game.id).catch(() => null);
  if (stored?.result) return stored;
  if (connection === "live" && performance.now() - seenAt < MAX_VERDICT_DELAY_MS) return game;
  const explanation =
    connection === "lost"
      ? "It was being played when the server last answered."
      : "It was stopped before its end, so it has no result and will be played again.";
  return { ...game, toMove: undefined, explanation };
}
