// A starter engine for any game. It plays at random: put your search in chooseMove.
//
// The referee writes one JSON object a line, and reads one a line. Print anything else
// that you like: it goes to your log. `referee check` tests this folder.

const readline = require("node:readline");

/**
 * @typedef {(number | string)[]} Move
 * @typedef {object} Question
 * @property {number} you 0 if you moved first, and 1 if not.
 * @property {Move[]} moves Every move so far.
 * @property {Move[]} legal
 * @property {string[][]} board The rows, the top one first.
 * @property {number} safe_ms What this move may take.
 */

let seed = Number(process.env.REFEREE_SEED ?? 0);

/**
 * YOUR SEARCH GOES HERE. Return one of question.legal.
 * @param {Question} question
 */
function chooseMove(question) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return question.legal[Math.floor((seed / 2 ** 32) * question.legal.length)];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify({ move: chooseMove(JSON.parse(line)) }));
});
