// What the screen shows in each scene of a presented knockout.

import { makeBoard } from "./board.js";
import { drawBracket } from "./bracket.js";
import { loadGame } from "./data.js";
import { fill, html, nameOf, prose, stone } from "./dom.js";
import { framesOf } from "./frames.js";
import { knownAt } from "./scenes.js";

/**
 * @param {import("./dom.js").Child[]} words
 * @param {boolean} isLoud
 */
export function headline(words, isLoud = false) {
  return html("p", { class: isLoud ? "announcement loud" : "announcement" }, words);
}

/**
 * @param {Knockout} knockout
 * @param {Scene} scene
 * @returns {Slide}
 */
function bracketSlide(knockout, scene) {
  const known = knownAt(knockout, scene);
  const { name, matches } = known.rounds[scene.round];
  const match = matches[scene.match];
  let line = headline([scene.part.title ?? name]);
  if (scene.kind === "result" && match.winner) {
    const next = known.rounds[scene.round + 1]?.name.toLowerCase();
    const title = known.champion ? "The champion" : `Through to the ${next}`;
    const words = [html("small", {}, title), nameOf(match.winner), match.note && html("small", {}, match.note)];
    line = headline(words, known.champion !== null);
  }
  return { elements: [line, drawBracket(known, scene.part, { current: match })], lastStep: 0, draw() {} };
}

/**
 * Step 0 is the board before the first move, and the last step has the verdict.
 * @param {Knockout} knockout
 * @param {Scene & { kind: "game" }} scene
 * @returns {Promise<Slide>}
 */
async function gameSlide({ rounds, regularGames }, scene) {
  const { lines, games } = rounds[scene.round].matches[scene.match];
  const game = await loadGame(games[scene.game].id);
  const all = framesOf(game);
  // A claim or a failure to reply is no move, and a pause for it would tell that the end is near.
  const moves = all.slice(1, -1).filter(({ turn }) => turn?.number);
  const frames = [all[0], ...moves, all[all.length - 1]];
  const lastStep = frames.length - 1;

  const board = makeBoard();
  const [, , width, height] = String(board.element.getAttribute("viewBox")).split(" ").map(Number);
  const [scores, caption] = [html("div", { class: "scores" }), html("p", { class: "commentary" })];
  const element = html(
    "div",
    { class: "contest" },
    html("div", { class: "table", style: `--ratio:${width / height}` }, board.element),
    html("div", { class: "scoreboard" }, scores, caption),
  );

  /** @type {Slide["draw"]} */
  function draw(step, isNext) {
    const { turn } = frames[step];
    const isOver = step === lastStep;
    const score = games[scene.game - Number(!isOver)]?.score ?? ["0", "0"];
    const rows = lines.map((line, index) => {
      const side = game.players[0].name === line?.name ? 0 : 1;
      const who = [nameOf(game.players[side].name), html("small", {}, `seed ${line?.seed}`)];
      return html("div", { class: "contender" }, stone(side), who, html("b", {}, score[index]));
    });
    const mover = turn?.kind === "opening" ? "the opening has" : `${turn && game.players[turn.side].name} played`;
    fill(scores, rows);
    fill(caption, isOver ? prose(game.explanation) : turn && `Move ${turn.number}: ${mover} ${turn.said}`);
    caption.classList.toggle("over", isOver);
    board.draw(frames[step], isNext && frames[step] !== all[0]);
  }

  const which = `Game ${scene.game + 1}${scene.game < regularGames ? "" : ", a tie-break"}`;
  return { elements: [headline([rounds[scene.round].name, html("small", {}, which)]), element], lastStep, draw };
}

/**
 * @param {Knockout} knockout
 * @param {Scene} scene
 * @returns {Promise<Slide>}
 */
export async function slideOf(knockout, scene) {
  if (scene.kind !== "game") return bracketSlide(knockout, scene);
  return gameSlide(knockout, scene).catch((/** @type {Error} */ error) => ({
    elements: [headline(["This game could not be loaded"]), html("p", {}, prose(error.message))],
    lastStep: 0,
    draw() {},
  }));
}
