// The games in play and the leaders on one screen, to be read from the back of a room.

import { drawBracket, matchesIn, partsShowing } from "./bracket.js";
import { contents } from "./data.js";
import { fill, html, nameOf } from "./dom.js";
import { fitNames, keepNamesFitted } from "./fit.js";
import { makeBoards } from "./in-play.js";
import { makeLeaderboard } from "./leaderboard.js";

const MAX_PROJECTED_BOARDS = 8;
const PROJECTED_ROUNDS = 3;
/** In each column of the standings. It holds more only so as to leave out no group's leader. */
const LEADER_ROWS = { min: 8, usual: 12, max: 18 };
/** Leaders who still do not fit take turns. */
const LEADER_PAGE_MS = 8000;
const NEW_STAGE_MS = 12_000;
const MAX_WINNERS_NAMED = 3;
/** In rem, which is a share of the screen here. They agree with `live.css`. */
const LAYOUT = { gap: 1.5, heading: 2.3, leaderColumn: 20, bracketShare: 0.6 };
/** The room that a card's text takes beside its board, and above and below it. */
const CARD_TEXT = { full: [0, 7.8], short: [0, 5], beside: [10, 0.8] };

/**
 * The arrangement that gives the largest boards.
 * @param {number} boards
 * @param {number} width
 * @param {number} height
 */
function largestBoards(boards, width, height) {
  const arrangements = Object.entries(CARD_TEXT).flatMap(([text, [across, down]]) =>
    Array.from({ length: boards }, (_, index) => {
      const [columns, rows] = [index + 1, Math.ceil(boards / (index + 1))];
      const side = Math.min((width + LAYOUT.gap) / columns - LAYOUT.gap - across, height / rows - down);
      return { text, columns, rows, side, cardWidth: side + across };
    }),
  );
  // One row of boards has room for all the text.
  const sensible = arrangements.filter(({ text, rows }) => (text === "full") === (rows === 1));
  return sensible.sort((a, b) => b.side - a.side)[0] ?? { text: "none", columns: 0, side: 0, cardWidth: 0 };
}

/**
 * Everyone, if they fit in so many columns. Otherwise the groups' leaders, or the top of the table.
 * @param {number} columns
 */
function chooseLeaders(columns) {
  const { engines } = contents;
  const room = columns * LEADER_ROWS.usual;
  const leaders = engines.filter(({ leadsGroup }) => leadsGroup);
  if (engines.length <= room) return { title: "Standings", engines };
  if (leaders.length === 0) return { title: `The top ${room} of ${engines.length}`, engines: engines.slice(0, room) };
  leaders.sort((a, b) => String(a.reached).localeCompare(String(b.reached), "en", { numeric: true }));
  const pages = Math.ceil(leaders.length / (columns * LEADER_ROWS.max));
  const [page, size] = [Math.floor(performance.now() / LEADER_PAGE_MS) % pages, Math.ceil(leaders.length / pages)];
  const title = `Group ${contents.isComplete ? "winners" : "leaders"}${pages > 1 ? `, ${page + 1} of ${pages}` : ""}`;
  return { title, isByGroup: true, engines: leaders.slice(page * size, (page + 1) * size) };
}

/** The bracket of the knockout in play. Where its earliest open round needs several screens, they take turns. */
function makeBracketPanel() {
  const element = html("div", { class: "bracket-panel" });
  let shown = "";

  /** @param {Knockout} knockout */
  function show(knockout) {
    const isOpen = (/** @type {BracketMatch} */ { isBye, winner }) => !isBye && !winner;
    const open = knockout.rounds.findIndex(({ matches }) => matches.some(isOpen));
    const all = partsShowing(knockout, open < 0 ? Infinity : open, PROJECTED_ROUNDS);
    const parts = open < 0 ? all : all.filter((part) => matchesIn(knockout, part, open).some(isOpen));
    const part = parts[Math.floor(performance.now() / LEADER_PAGE_MS) % parts.length];
    const state = JSON.stringify([knockout, part]);
    if (state !== shown) fill(element, html("h2", {}, part.title ?? "The bracket"), drawBracket(knockout, part));
    shown = state;
  }
  return { element, show };
}

/** What the line across the top says, and whether it stands out. */
function makeAnnouncer() {
  const element = html("p", { class: "announcement", role: "status" });
  let [stage, changedAt, shown] = [contents.stage, -Infinity, ""];

  function show() {
    if (contents.stage !== stage) [stage, changedAt] = [contents.stage, performance.now()];
    const winners = contents.engines.filter(({ medal }) => medal === 1).map(({ name }) => name);
    const isNewStage = !contents.isComplete && performance.now() - changedAt < NEW_STAGE_MS;
    const state = JSON.stringify([stage, winners, isNewStage, contents.isComplete]);
    if (state === shown) return;
    shown = state;
    element.classList.toggle("loud", winners.length > 0 || isNewStage);
    if (winners.length > MAX_WINNERS_NAMED) fill(element, `${winners.length} engines share first place`);
    else if (winners.length > 0) {
      const label = html("small", {}, winners.length > 1 ? "Joint winners" : "The winner");
      fill(element, label, ...winners.map((name) => nameOf(name)));
    } else if (isNewStage) fill(element, html("small", {}, "Now starting"), stage);
    else fill(element, stage, contents.isComplete && html("small", {}, "Final standings"));
  }
  return { element, show };
}

/**
 * @param {string[]} _
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function projectorView(_, signal) {
  const [announcer, inPlay, leaders] = [makeAnnouncer(), makeBoards(MAX_PROJECTED_BOARDS, signal), makeLeaderboard()];
  const bracket = makeBracketPanel();
  const live = html("div", { class: "live" }, inPlay.element, leaders.element);
  const element = html("div", { class: "projector" }, announcer.element, live);

  /** The boards are as large as they can be, and the standings or the bracket have the rest. */
  function draw() {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const [width, height] = [live.clientWidth / rem, live.clientHeight / rem - LAYOUT.heading];
    const column = LAYOUT.leaderColumn + LAYOUT.gap;
    const knockout = contents.knockouts.find(({ isLatest, rounds }) => isLatest && rounds.length > 0);
    const reserved = knockout ? width * LAYOUT.bracketShare : column;
    const boards = largestBoards(inPlay.boards.childElementCount, width - reserved, height);
    const room = Math.max(
      1,
      Math.floor((width - boards.columns * (boards.cardWidth + LAYOUT.gap) + LAYOUT.gap) / column),
    );
    const { title, engines, isByGroup = false } = chooseLeaders(room);
    const columns = Math.max(1, Math.min(room, Math.ceil(engines.length / LEADER_ROWS.usual)));
    const rows = Math.max(LEADER_ROWS.min, Math.ceil(engines.length / columns));
    const sizes = `--board-columns:${boards.columns};--side:${boards.side}rem;--card:${boards.cardWidth}rem`;
    const style = `${sizes};--columns:${columns};--rows:${rows}`;
    const hasChanged = live.getAttribute("style") !== style;
    live.setAttribute("style", style);
    live.dataset.cardText = boards.text;
    leaders.list.classList.toggle("by-group", isByGroup);
    const panel = knockout ? bracket.element : leaders.element;
    if (!live.contains(panel)) live.lastElementChild?.replaceWith(panel);
    if (knockout) bracket.show(knockout);
    else leaders.show(title, engines);
    announcer.show();
    if (hasChanged) fitNames(element);
  }

  const resizes = new ResizeObserver(draw);
  const timer = setInterval(draw, 1000);
  resizes.observe(live);
  keepNamesFitted(element, signal);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    resizes.disconnect();
  });

  /** @param {Update} update */
  function onUpdate({ games }) {
    inPlay.show(games);
    draw();
  }
  return { title: "Projector", element, onUpdate };
}
