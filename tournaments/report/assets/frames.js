// Unpacks a game's steps, which `steps.rs` packs, into one frame for each.

import { contents } from "./data.js";

/** @type {Turn["kind"][]} */
const TURN_KINDS = ["legal", "illegal", "opening", "no move", "after the end", "correct"];
/** @type {Mark[]} */
const MARKS = ["winning", "captured", "from", "last", "illegal", "changed"];
const KINDS_OF_PIECE = 3;
const LATEST_MOVES = 6;

/** @returns {Frame} */
export function firstFrame() {
  const idle = { moves: 0, total: 0, longest: 0, last: null, lastIsMove: false, isUnanswered: false };
  const { pieces, cells } = contents.start;
  return { pieces, cells, before: pieces, marks: [], strays: [], latest: [], clocks: [idle, idle] };
}

/** @param {Game} game */
export function framesOf(game) {
  const frames = [firstFrame()];
  let moves = 0;
  for (const [side, kind, said, us, cpuUs, changes, marks, texts = []] of game.steps) {
    const previous = frames[frames.length - 1];
    const isMove = typeof said !== "string";
    const words = isMove ? `(${said.join(" ")})` : said;
    const turn = { side, kind: TURN_KINDS[kind], number: isMove ? ++moves : undefined, said: words, us, cpuUs };
    const pieces = [...previous.pieces];
    for (const change of changes) pieces[Math.floor(change / KINDS_OF_PIECE)] = change % KINDS_OF_PIECE;
    const cells = [...previous.cells];
    for (const [square, text] of texts) cells[square] = text;
    frames.push({
      pieces,
      cells,
      before: isMove ? previous.pieces : previous.before,
      marks: marks.map((packed) => ({ square: Math.floor(packed / MARKS.length), mark: MARKS[packed % MARKS.length] })),
      strays: isMove ? squaresOffTheBoard(said) : previous.strays,
      latest: isMove ? [...previous.latest, turn].slice(-LATEST_MOVES) : previous.latest,
      clocks: clocksAfter(previous.clocks, turn),
      turn,
    });
  }
  return frames;
}

/**
 * Only in a built-in game is it known which squares a move names.
 * @param {(number | string)[]} move
 */
function squaresOffTheBoard(move) {
  const { rows, drawing } = contents.start;
  const squares = drawing ? [] : [move.slice(0, 2).map(Number), move.slice(2).map(Number)];
  return squares.filter((square) => square.some((line) => line < 1 || line > rows));
}

/**
 * Only moves count towards the average.
 * @param {Frame["clocks"]} clocks
 * @param {Turn} turn
 * @returns {Frame["clocks"]}
 */
function clocksAfter(clocks, { side, kind, said, us }) {
  if (kind === "opening" || kind === "after the end") return clocks;
  const { moves, total, longest } = clocks[side];
  const counted =
    kind === "no move" || kind === "correct"
      ? {}
      : { moves: moves + 1, total: total + us, longest: Math.max(longest, us) };
  const last = { last: us, lastIsMove: "moves" in counted, isUnanswered: said === "no reply" };
  const clock = { ...clocks[side], ...counted, ...last };
  return side ? [clocks[0], clock] : [clock, clocks[1]];
}
