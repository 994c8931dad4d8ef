// Keeps a served page up with the tournament.

import { contents, forgetData } from "./data.js";
import { pause } from "./dom.js";

const PULSE_MS = 250;
const RETRY_MS = 3000;
/** The standings are replaced no more often than this, so that they can be read. */
const REVISION_MS = 1500;

/** @param {string} path */
async function ask(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(60_000) });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/**
 * Replaces the sections that have changed, keeping what the reader has opened, sorted, scrolled and focused.
 * @param {string} page
 * @param {(section: Element) => void} enliven
 */
function revise(page, enliven) {
  for (const fresh of new DOMParser().parseFromString(page, "text/html").querySelectorAll("[data-refresh]")) {
    const section = document.getElementById(fresh.id);
    if (!section) continue;
    const restore = rememberState(section);
    section.replaceChildren(...fresh.childNodes);
    enliven(section);
    restore();
  }
  forgetData();
}

/** @param {HTMLElement} section */
function rememberState(section) {
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...section.querySelectorAll(selector)]);
  const stops = "a, button, summary, td.w, td.l, td.e, td.p";
  const opened = all("details[open]").map((details) => details.dataset.keep);
  const scrolls = all(".sheet").map((sheet) => [sheet.scrollLeft, sheet.scrollTop]);
  const focused = all(stops).findIndex((stop) => stop === document.activeElement);
  const sortedBy = section.querySelector("th[aria-sort]");
  return () => {
    for (const details of all("details")) details.toggleAttribute("open", opened.includes(details.dataset.keep));
    const heading = all(".sortable thead th").find((cell) => cell.textContent === sortedBy?.textContent);
    for (let clicks = 0; clicks < 2 && heading?.ariaSort !== sortedBy?.ariaSort; clicks++) {
      heading?.querySelector("button")?.click();
    }
    all(".sheet").forEach((sheet, index) => sheet.scrollTo(scrolls[index]?.[0] ?? 0, scrolls[index]?.[1] ?? 0));
    const stop = all(stops)[focused];
    stop?.setAttribute("tabindex", "0");
    stop?.focus({ preventScroll: true });
  };
}

/**
 * Asks the server for news, for as long as the page is open and in sight.
 * @param {(news: News) => void} tell
 * @param {(section: Element) => void} enliven
 */
export async function followServer(tell, enliven) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  let revisedAt = -Infinity;
  for (;;) {
    await pause(notice.hidden ? PULSE_MS : RETRY_MS);
    if (document.hidden) continue;
    /** @type {News} */
    let news;
    try {
      const { revision, games } = await (await ask("live.json")).json();
      const isStale = contents.source.kind === "server" && contents.source.revision !== revision;
      news = { games, isRevised: isStale && performance.now() - revisedAt > REVISION_MS };
      if (news.isRevised) {
        revise(await (await ask("./")).text(), enliven);
        revisedAt = performance.now();
      }
      notice.hidden = true;
    } catch {
      notice.textContent = "The server has stopped, so this page is no longer live. “referee serve” starts it again.";
      notice.hidden = false;
      continue;
    }
    tell(news);
  }
}
