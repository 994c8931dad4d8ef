// The short standings beside the games in play.

import { engineName } from "./data.js";
import { fill, html, prefersReducedMotion } from "./dom.js";

/** @param {Listing} listing */
function leaderRow({ name, rank, medal, reached, points }) {
  return html(
    "li",
    { "data-name": name },
    html("span", { class: "rank", "data-medal": medal ?? undefined }, rank),
    engineName(name),
    reached && html("small", {}, reached),
    html("b", {}, points),
  );
}

export function makeLeaderboard() {
  const [heading, list] = [html("h2"), html("ol", { class: "leaderboard" })];
  const rows = () => [...list.querySelectorAll("li")];
  let shown = "";

  /**
   * Redraws the list, sliding each row from where it was.
   * @param {string} title
   * @param {Listing[]} engines
   */
  function show(title, engines) {
    heading.textContent = title;
    if (shown === JSON.stringify(engines)) return;
    shown = JSON.stringify(engines);
    const places = new Map(rows().map((row) => [row.dataset.name, [row.offsetLeft, row.offsetTop]]));
    fill(list, engines.map(leaderRow));
    for (const row of prefersReducedMotion() ? [] : rows()) {
      const [left, top] = places.get(row.dataset.name) ?? [row.offsetLeft, row.offsetTop];
      const transform = `translate(${left - row.offsetLeft}px, ${top - row.offsetTop}px)`;
      row.animate([{ transform }, {}], { duration: 600, easing: "ease-in-out" });
    }
  }
  return { element: html("div", { class: "leaders" }, heading, list), list, show };
}
