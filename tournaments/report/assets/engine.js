// The page of one engine.

import { gradePanel, rulingsPanel, staffTag } from "./appeal.js";
import { timeChart } from "./chart.js";
import { contents, engineName, loadEngine } from "./data.js";
import { count, duration, html, nameOf, prose, stone } from "./dom.js";
import { eyebrow } from "./game.js";

/** @param {StageRecord} record */
function resultsOf({ wins, draws, losses }) {
  return `${wins}–${draws}–${losses}`;
}

/** @param {EnginePage} engine */
function stagesTable({ stages, total }) {
  if (!total) return null;
  const figure = (/** @type {"th" | "td"} */ tag, /** @type {string} */ text) => html(tag, { class: "figure" }, text);
  const row = (/** @type {StageRecord} */ record) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, record.title),
      figure("td", record.place),
      figure("td", record.score),
      figure("td", resultsOf(record) + (record.byes > 0 ? `, ${count(record.byes, "bye")}` : "")),
    );
  const headings = ["Place", "Points", "Won–drawn–lost"].map((title) => figure("th", title));
  const head = html("thead", {}, html("tr", {}, html("th", {}, "Stage"), headings));
  const table = html("table", {}, head, html("tbody", {}, [...stages, total].map(row)));
  return html("div", { class: "sheet stages" }, table);
}

/** @param {EnginePage} engine */
function keyFigures({ rank, engines, stages, total, rating, byMove }) {
  const last = stages[stages.length - 1];
  // Ranks go by the last stage alone. The table of stages has the rest.
  const scope = total ? " in its last stage" : "";
  const sum = (/** @type {keyof Times} */ key) => byMove.reduce((sofar, times) => sofar + times[key], 0);
  const longest = Math.max(...byMove.map((times) => times.longest));
  const figures = [
    ["Rank", rank, `of ${engines}${contents.isComplete ? "" : ", so far"}`],
    [`Points${scope}`, last.score, ""],
    [`Won–drawn–lost${scope}`, resultsOf(last), last.byes > 0 ? `and ${count(last.byes, "bye")}` : ""],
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
 * @param {Finding} finding
 * @param {string} className
 */
function findingPanel({ title, games, hint, examples }, className) {
  const example = (/** @type {Finding["examples"][0]} */ { id, sentence }) =>
    html("li", {}, prose(sentence), " ", html("a", { class: "id", href: `#game/${id}` }, id));
  return html(
    "div",
    { class: className },
    html("h3", {}, title, " ", html("span", { class: "extent" }, count(games, "game"))),
    html("ul", {}, examples.map(example)),
    hint && html("p", { class: "hint" }, prose(hint)),
  );
}

/**
 * @param {string} title
 * @param {Finding[]} findings
 * @param {string} className
 */
function findingsOf(title, findings, className) {
  const panels = findings.map((finding) => findingPanel(finding, className));
  return panels.length > 0 && [html("h2", {}, title), html("div", { class: "findings" }, panels)];
}

/** @param {{ habits: Habit[] }} engine */
export function habitPanels({ habits }) {
  const link = (/** @type {Habit["instances"][0]} */ { id, move }) =>
    html("a", { class: "id", href: `#game/${id}/${move}` }, contents.source.kind === "arena" ? `game ${id}` : id);
  const panel = (/** @type {Habit} */ { title, sentence, instances }) =>
    html(
      "div",
      { class: "concern finding habit" },
      html("h3", {}, title),
      html("p", {}, sentence),
      instances.length > 0 && html("p", { class: "instances" }, instances.map(link)),
    );
  return habits.length > 0 && [html("h2", {}, "Habits"), html("div", { class: "findings" }, habits.map(panel))];
}

/** @param {EnginePage} engine */
function timeCharts({ games, byMove }) {
  const isTimeout = (/** @type {unknown} */ fault) => fault === "move-time" || fault === "total-time";
  const timed = games.filter(({ times, fault }) => times.moves > 0 || isTimeout(fault));
  if (timed.length === 0) return [];
  const byGame = timed.map(({ id, opponent, times, fault }) => ({
    label: `Against ${opponent}`,
    times,
    href: `#game/${id}`,
    timedOut: isTimeout(fault),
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
 * @param {GameRow} line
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

/** @param {GameRow[]} games */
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
  const table = html(
    "table",
    { class: "games sortable" },
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, rows),
  );
  return html("div", { class: "sheet" }, table);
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
    eyebrow(engine.baseline ? "Baseline engine" : "Engine", engine.stages.at(-1)?.title ?? ""),
    html("h2", { class: "title" }, nameOf(name)),
    keyFigures(engine),
    engine.byeNote && html("p", { class: "note" }, engine.byeNote),
    stagesTable(engine),
    gradePanel(),
    rulingsPanel(),
    findingsOf("Faults", engine.faults, "concern finding fault"),
    findingsOf("Resignations", engine.resignations ? [engine.resignations] : [], "concern finding fault"),
    habitPanels(engine),
    findingsOf("Remarks, which changed no result", engine.remarks, "concern finding"),
    timeCharts(engine),
    html("h2", {}, "Games"),
    gamesTable(engine.games),
  );
  return { title: name, element };
}
