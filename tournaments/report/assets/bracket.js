// Draws a knockout's bracket. A large one is cut into parts that each fit a page or a screen.

import { contents, engineName } from "./data.js";
import { html, nameOf } from "./dom.js";

/** The most matches in a part's first column. */
const PART_HEIGHT = 8;
/** A tree with so many matches in its first round has four rounds. */
const PART_ROUNDS = 4;
/** The report's last part may have one round more, so that a class of 32 is drawn whole. */
const MAX_LAST_PART_ROUNDS = 5;

/**
 * Parts that show `columns` rounds from round `first` on, from the top of the bracket down.
 * @param {Knockout} knockout
 * @param {number} first
 * @param {number} columns
 * @returns {BracketPart[]}
 */
function partsFrom({ rounds }, first, columns, maxHeight = PART_HEIGHT) {
  const { name, matches } = rounds[first];
  const height = Math.min(maxHeight, matches.length);
  const parts = matches.length / height;
  return Array.from({ length: parts }, (_, index) => {
    const title = parts > 1 ? `${name}, part ${index + 1} of ${parts}` : undefined;
    return { title, first, columns: Math.min(columns, rounds.length - first), top: index * height, height };
  });
}

/**
 * The parts that show a round on a screen with room for so many columns.
 * @param {Knockout} knockout
 * @param {number} round
 * @param {number} columns
 */
export function partsShowing(knockout, round, columns) {
  return partsFrom(knockout, Math.max(0, Math.min(round, knockout.rounds.length - columns)), columns);
}

/**
 * A round's matches in a part.
 * @param {Knockout} knockout
 * @param {BracketPart} part
 * @param {number} round
 */
export function matchesIn({ rounds }, { first, top, height }, round) {
  const scale = 2 ** (round - first);
  return rounds[round].matches.slice(top / scale, (top + height) / scale);
}

/**
 * @param {BracketMatch} match
 * @param {number} index
 */
function bracketLine({ lines, isBye, games, winner }, index) {
  const line = lines[index];
  const state = !line || !winner || isBye ? "" : line.name === winner ? " through" : " out";
  return html(
    "span",
    { class: `line${state}` },
    html("small", { class: "seed", title: line ? `Seed ${line.seed}` : undefined }, line?.seed),
    line ? nameOf(line.name) : html("span", { class: "name" }),
    isBye ? html("small", {}, "bye") : html("b", {}, games.at(-1)?.score[index]),
  );
}

/**
 * @param {BracketMatch} match
 * @param {number | undefined} stage given if the match is to lead to its games
 */
function bracketMatch(match, stage) {
  const { lines, isBye, note } = match;
  const names = lines.flatMap((line) => (line ? [encodeURIComponent(line.name)] : []));
  const href = stage && names.length === 2 ? `#match/${stage}/${names.join("/")}` : undefined;
  const shown = isBye ? [lines[0] ? 0 : 1] : [0, 1];
  const box = html(
    href ? "a" : "div",
    { class: "match", href },
    shown.map((index) => bracketLine(match, index)),
  );
  const kind = isBye ? "bye" : names.length === 0 ? "unknown" : undefined;
  return html("li", { class: kind }, box, note && html("small", { class: "how" }, note));
}

/**
 * @param {Knockout} knockout
 * @param {BracketPart} part
 * @param {{ hasLinks?: boolean, current?: BracketMatch }} options
 */
export function drawBracket(knockout, part, { hasLinks = false, current } = {}) {
  const columns = Array.from({ length: part.columns }, (_, column) => {
    const round = part.first + column;
    const matches = matchesIn(knockout, part, round).map((match) => {
      const item = bracketMatch(match, hasLinks ? knockout.stage : undefined);
      item.classList.toggle("current", match === current);
      return item;
    });
    const kind = round === knockout.rounds.length - 1 ? "round final" : "round";
    return html("div", { class: kind }, html("h3", {}, knockout.rounds[round].name), html("ol", {}, matches));
  });
  return html("div", { class: "bracket", style: `--rounds:${part.columns};--height:${part.height}` }, columns);
}

/**
 * Every match once, with the last rounds first.
 * @param {Knockout} knockout
 */
function reportParts(knockout) {
  const { length } = knockout.rounds;
  const parts = [];
  let first = 0;
  for (; length - first > MAX_LAST_PART_ROUNDS; first += PART_ROUNDS) {
    parts.unshift(...partsFrom(knockout, first, PART_ROUNDS));
  }
  return length === 0 ? [] : [...partsFrom(knockout, first, length, Infinity), ...parts];
}

/** @param {Knockout} knockout */
function knockoutSection(knockout) {
  const { stage, champion, rounds } = knockout;
  const parts = reportParts(knockout).map((part) =>
    html(
      "div",
      { class: "bracket-part" },
      part.title && html("h2", {}, part.title),
      drawBracket(knockout, part, { hasLinks: true }),
    ),
  );
  const key = "Small numbers are seeds. The winner of a match is in bold.";
  return html(
    "div",
    { class: "knockout" },
    html("p", { class: "eyebrow" }, `Stage ${stage} · Knockout`),
    html("h2", { class: "title" }, champion ? [engineName(champion), " is the champion"] : "The bracket so far"),
    rounds.length === 0
      ? html("p", {}, "It has fewer than two engines, and so no match.")
      : html("p", { class: "note" }, key, html("span", { class: "needs-script" }, " Choose a match to see its games.")),
    parts,
  );
}

/** @returns {View} */
export function bracketView() {
  const sections = contents.knockouts.map(knockoutSection);
  const waiting = html("p", {}, "The bracket is drawn once the stage before the knockout is over.");
  return { title: "Bracket", element: html("div", {}, sections.length > 0 ? sections : waiting) };
}
