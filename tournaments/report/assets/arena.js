// Keeps a page of the arena up to date, and sends its forms without leaving it.

import { fill, prose } from "./dom.js";
import { habitPanels } from "./engine.js";
import { rememberState } from "./state.js";
import { activateTables } from "./tables.js";

const REFRESH_MS = { waiting: 1500, usual: 5000 };

/** Each part of the page as the server last gave it, by its id. @type {Map<string, string>} */
const servedParts = new Map();
let refreshes = 0;

/** @param {string} words */
function showNotice(words) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  notice.textContent = words;
  notice.hidden = !words;
}

/** @param {Document} page */
function replaceParts(page) {
  for (const fresh of page.querySelectorAll("[data-part]")) {
    const [old, markup] = [document.getElementById(fresh.id), new XMLSerializer().serializeToString(fresh)];
    if (!old || servedParts.get(fresh.id) === markup) continue;
    servedParts.set(fresh.id, markup);
    const restore = rememberState(old);
    old.replaceChildren(...fresh.childNodes);
    activateTables(old);
    restore();
  }
}

/** Gives whether the server answered. */
async function refreshPage() {
  const number = ++refreshes;
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(30_000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A slow answer must not undo a later one.
    if (number !== refreshes) return true;
    if (response.status === 404) {
      showNotice("This link no longer works. Ask your course's staff for a new one.");
      return false;
    }
    if (!response.ok) throw new Error(response.statusText);
    // The game, the clocks or the scripts have changed.
    const [was, is] = [document, page].map((each) => each.getElementById("contents")?.textContent);
    if (is && was !== is) location.reload();
    replaceParts(page);
    showNotice("");
    return true;
  } catch {
    showNotice("The arena does not answer, so this page may be out of date. It keeps trying.");
    return false;
  }
}

/**
 * @param {string} words
 * @param {boolean} isRefused
 */
function showOutcome(words, isRefused = false) {
  const outcome = /** @type {HTMLElement} */ (document.getElementById("outcome"));
  fill(outcome, prose(words));
  outcome.classList.toggle("refused", isRefused);
  outcome.hidden = false;
}

/**
 * Gives what to tell the student, and whether the server refused.
 * @param {HTMLFormElement} form
 * @returns {Promise<[string, boolean]>}
 */
async function post(form) {
  const unknown = "Reload this page to see whether it arrived, and if not, try again.";
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (response.ok) return [(await response.json()).message, false];
    // A proxy's own errors are whole pages.
    const isOurs = response.headers.get("content-type")?.startsWith("text/plain");
    return [isOurs ? await response.text() : `The server answered with the error ${response.status}. ${unknown}`, true];
  } catch {
    return [`The connection failed, or a file has changed since you chose it. ${unknown}`, true];
  }
}

/** @param {HTMLFormElement} form */
async function submitForm(form) {
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const isUpload = form.id === "hand-in";
  button.disabled = true;
  if (isUpload) showOutcome("Sending…");
  const [words, isRefused] = await post(form);
  if (isUpload || isRefused) showOutcome(words, isRefused);
  if (isRefused) location.hash = "overview";
  else form.reset();
  await refreshPage();
  button.disabled = false;
}

/** Asking for them starts the analysis, so it is done only while they can be seen. */
async function showHabits() {
  const place = document.getElementById("habits");
  if (!place || location.hash !== "#games") return;
  const response = await fetch("habits").catch(() => undefined);
  const text = response?.ok ? await response.text() : undefined;
  if (text === undefined || servedParts.get(place.id) === text) return;
  servedParts.set(place.id, text);
  fill(place, habitPanels({ habits: JSON.parse(text) }));
}

/** @param {(update: Update) => void} onUpdate */
export async function followArena(onUpdate) {
  addEventListener("submit", (event) => {
    event.preventDefault();
    submitForm(/** @type {HTMLFormElement} */ (event.target));
  });
  addEventListener("hashchange", showHabits);
  showHabits();
  for (;;) {
    const isWaiting = document.querySelector("#latest .state.waiting");
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS[isWaiting ? "waiting" : "usual"]));
    if (document.hidden || !(await refreshPage())) continue;
    onUpdate({ games: [], isRevised: true });
    await showHabits();
  }
}

/** Notes the parts before any script has drawn in them. */
export function noteServedParts() {
  for (const part of document.querySelectorAll("[data-part]")) servedParts.set(part.id, new XMLSerializer().serializeToString(part));
}
