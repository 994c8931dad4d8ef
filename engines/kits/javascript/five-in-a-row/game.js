// The rules of five-in-a-row. A move is [row, column]. Row 1 is at the bottom and column 1 on the left.
"use strict";

const NAME = "five-in-a-row";
const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

class Game {
  /**
   * @param {number} size
   * @param {string} rules
   */
  constructor(size, rules) {
    this.size = size;
    this.exactFive = rules.includes("exact_five=true");
    this.turn = "X";
    this.hasFive = false;
    /** @type {string[][]} With a border of "#" all round, so that no step falls off it. */
    this.board = Array.from({ length: size + 2 }, () => Array(size + 2).fill("#"));
    for (let row = 1; row <= size; row++) this.board[row].fill(".", 1, size + 1);
  }

  /** @returns {Game} a game to try moves on */
  copy() {
    return Object.assign(Object.create(Game.prototype), this, { board: this.board.map((row) => [...row]) });
  }

  legalMoves() {
    return this.board.flatMap((pieces, row) => pieces.flatMap((piece, column) => (piece === "." ? [[row, column]] : [])));
  }

  /** @param {number[]} move a legal move */
  play([row, column]) {
    this.board[row][column] = this.turn;
    for (const [up, right] of DIRECTIONS) {
      let length = 1;
      for (let far = 1; this.board[row + far * up][column + far * right] === this.turn; far++) length++;
      for (let far = 1; this.board[row - far * up][column - far * right] === this.turn; far++) length++;
      this.hasFive ||= length === 5 || (length > 5 && !this.exactFive);
    }
    this.turn = this.turn === "X" ? "O" : "X";
  }

  /** Whether the last move won. */
  isWon() {
    return this.hasFive;
  }
}

module.exports = { NAME, Game };
