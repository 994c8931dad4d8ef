// The page of one engine.

import { gradePanel, rulingsPanel, staffTag } from "./appeal.js";
import { timeChart } from "./chart.js";
import { engineName, loadEngine } from "./data.js";
import { count, duration, html, prose, stone } from "./dom.js";
import { eyebrow } from "./game.js";
import { makeSortable } from "./tables.js";

/** @param {Dossier} engine */
function keyFigures({ rank, rivals, points, total, rating, byMove }) {
  const sum = (/** @type {keyof Times} */ key) => byMove.reduce((sofar, times) => sofar + times[key], 0);
  const longest = Math.max(...byMove.map((times) => times.longest));
  const figures = [
    ["Rank", rank, `of ${rivals}`],
    ["Points", points, ""],
    ["Won–drawn–lost", `${total.wins}–${total.draws}–${total.losses}`, ""],
    rating && ["Rating", `${rating.elo < 0 ? "" : "+"}${rating.elo}`, `±${rating.high - rating.elo}`],
    byMove.length > 0 && ["Mean move", duration(sum("total") / sum("moves")), ""],
    byMove.length > 0 && ["Longest move", duration(longest), ""],
  ];
  const tiles = figures.map(
    (figure) =>
      figure &&
      html("div", {}, html("dt", {}, figure[0]), html("dd", {}, figure[1], " ", html("small", {}, figure[2]))),
  );
  return html("dl", { class: "figures" }, tiles);
}

/**
 * @param {Habit} habit
 * @param {string} className
 */
function habitPanel({ title, games, mend, examples }, className) {
  const example = (/** @type {Habit["examples"][0]} */ { id, sentence }) =>
    html("li", {}, prose(sentence), " ", html("a", { class: "id", href: `#game/${id}` }, id));
  return html(
    "div",
    { class: className },
    html("h3", {}, title, " ", html("span", { class: "extent" }, count(games, "game"))),
    html("ul", {}, examples.map(example)),
    mend && html("p", { class: "mend" }, prose(mend)),
  );
}

/**
 * @param {string} title
 * @param {Habit[]} habits
 * @param {string} className
 */
function habitsOf(title, habits, className) {
  const panels = habits.map((habit) => habitPanel(habit, className));
  return panels.length > 0 && [html("h2", {}, title), html("div", { class: "habits" }, panels)];
}

/** @param {Dossier} engine */
function timeCharts({ games, byMove }) {
  const timed = games.filter(({ times, fault }) => times.moves > 0 || fault === "move-time");
  if (timed.length === 0) return [];
  const byGame = timed.map(({ id, opponent, times, fault }) => ({
    label: `Against ${opponent}`,
    times,
    href: `#game/${id}`,
    timedOut: fault === "move-time",
  }));
  const columns = byMove.map((times, index) => ({ label: `Its move ${index + 1}`, times }));
  return [
    html("h2", {}, "Move times"),
    html(
      "p",
      { class: "note" },
      "A dot is the mean, and its stem reaches the longest move. A cross is a loss on time.",
    ),
    html(
      "div",
      { class: "charts" },
      timeChart("Game by game", byGame),
      columns.length > 0 && timeChart("Move by move, over all its games", columns),
    ),
  ];
}

/**
 * @param {GameLine} line
 * @param {boolean} hasPlaces
 */
function gameRow({ id, place, opponent, side, outcome, reason, fault, times }, hasPlaces) {
  const time = (/** @type {number} */ us) =>
    html("td", { class: "figure minor quiet", "data-value": times.moves > 0 && us }, times.moves > 0 && duration(us));
  return html(
    "tr",
    {},
    html("td", {}, html("a", { class: `outcome ${outcome}`, href: `#game/${id}` }, outcome)),
    html("th", { scope: "row" }, engineName(opponent), staffTag(opponent)),
    html(
      "td",
      { class: "minor", "data-value": side },
      html("span", { class: "player" }, stone(side), side ? "second" : "first"),
    ),
    hasPlaces && html("td", { class: "minor quiet" }, place),
    html("td", {}, fault ? html("span", { class: "tag fault" }, fault) : reason),
    html("td", { class: "figure minor" }, times.moves || ""),
    time(times.total / times.moves),
    time(times.longest),
    html("td", { class: "minor" }, html("a", { class: "id", href: `#game/${id}`, tabindex: -1 }, id)),
  );
}

/** @param {GameLine[]} games */
function gamesTable(games) {
  const hasPlaces = games.some(({ place }) => place);
  const heading = (/** @type {string} */ title, className = "") => html("th", { class: className }, title);
  const headings = [
    heading("Result"),
    heading("Against"),
    heading("Played", "minor"),
    hasPlaces && heading("Where", "minor"),
    heading("Reason"),
    ...["Moves", "Mean", "Longest"].map((title) => heading(title, "figure minor")),
    heading("Replay", "minor"),
  ];
  const rows = games.map((line) => gameRow(line, hasPlaces));
  const table = html("table", { class: "games" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
  return html("div", { class: "sheet" }, makeSortable(table));
}

/**
 * @param {string[]} words the engine's name
 * @returns {Promise<View>}
 */
export async function engineView([name]) {
  const engine = await loadEngine(name);
  const element = html(
    "div",
    {},
    eyebrow(engine.baseline ? "Baseline engine" : "Engine", engine.reached),
    html("h2", { class: "title name" }, name),
    keyFigures(engine),
    gradePanel(),
    rulingsPanel(),
    habitsOf("Faults", engine.faults, "concern habit fault"),
    habitsOf("Remarks, which changed no result", engine.remarks, "concern habit"),
    timeCharts(engine),
    html("h2", {}, "Games"),
    gamesTable(engine.games),
  );
  return { title: name, element };
}
