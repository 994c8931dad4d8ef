// A starter engine. It plays at random: put your search in chooseMove.
//
// The referee writes one question a line, and reads one reply a line. Print anything
// else that you like: it goes to your log. `referee check` tests this folder.
"use strict";

const readline = require("node:readline");
const { NAME, Game } = require("./game.js");

/**
 * YOUR SEARCH GOES HERE. To look ahead, play a move on game.copy().
 * REFEREE_MOVE_MS and REFEREE_AVERAGE_MS in the environment are your time limits.
 * @param {Game} game
 */
function chooseMove(game) {
  const moves = game.legalMoves();
  return moves[randomBelow(moves.length)];
}

// Math.random takes no seed, and with one the referee can repeat a game.
let seed = Number(process.env.REFEREE_SEED ?? 0);

/** @param {number} limit */
function randomBelow(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}

/**
 * Answers the opponent's move, which is empty if we move first.
 * @param {Game} game
 * @param {number[]} theirs
 */
function reply(game, theirs) {
  if (theirs.length > 0) {
    if (!game.legalMoves().some((move) => move.join() === theirs.join())) return "forfeit";
    game.play(theirs);
    if (game.isWon()) return "loss";
  }
  const ours = chooseMove(game);
  game.play(ours);
  return `(${ours.join(" ")} ${game.isWon() ? "win" : "nil"})`;
}

/** @param {string} text such as "(4 5)" */
function parseMove(text) {
  return (text.match(/-?\d+/g) ?? []).map(Number);
}

if ((process.env.REFEREE_GAME ?? NAME) !== NAME) {
  console.error(`This engine plays ${NAME}: add --game ${NAME}`);
  process.exit(1);
}
const game = new Game(Number(process.env.REFEREE_BOARD ?? 8), process.env.REFEREE_RULES ?? "");
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  if (line.startsWith("(opening")) {
    // Moves already played. It takes no reply.
    for (const move of line.split("(").slice(2)) game.play(parseMove(move));
  } else {
    console.log(reply(game, parseMove(line)));
  }
});
