// The rules of Konane. A move is [row, column] to remove a piece, or [r1, c1, r2, c2] to jump.
// Row 1 is at the bottom and column 1 on the left.
"use strict";

const NAME = "konane";
const DIRECTIONS = [[0, 1], [1, 0], [0, -1], [-1, 0]];

class Game {
  /**
   * @param {number} size
   * @param {string} rules
   */
  constructor(size, rules) {
    this.size = size;
    this.turn = "X";
    /** @type {string[][]} With a border of "#" all round, so that no step falls off it. */
    this.board = Array.from({ length: size + 2 }, () => Array(size + 2).fill("#"));
    for (let row = 1; row <= size; row++) {
      for (let column = 1; column <= size; column++) this.board[row][column] = (row + column) % 2 ? "X" : "O";
    }
    const half = size / 2;
    const corners = rules.includes("first_removal=traditional") ? [[1, size], [size, 1]] : [[1, 1], [size, size]];
    /** The pieces that may be removed now. There are none after the second move. */
    this.removals = [[half, half + 1], [half + 1, half], ...corners];
  }

  /** @returns {Game} a game to try moves on */
  copy() {
    return Object.assign(Object.create(Game.prototype), this, { board: this.board.map((row) => [...row]) });
  }

  enemy() {
    return this.turn === "X" ? "O" : "X";
  }

  legalMoves() {
    if (this.removals.length > 0) return [...this.removals];
    return this.board.flatMap((pieces, row) =>
      pieces.flatMap((piece, column) => (piece === this.turn ? this.jumps(row, column) : [])),
    );
  }

  /**
   * One piece's jumps. Each place where it could stop is a move.
   * @param {number} row
   * @param {number} column
   */
  jumps(row, column) {
    const moves = [];
    for (const [up, right] of DIRECTIONS) {
      let [r, c] = [row, column];
      while (this.board[r + up][c + right] === this.enemy() && this.board[r + 2 * up][c + 2 * right] === ".") {
        [r, c] = [r + 2 * up, c + 2 * right];
        moves.push([row, column, r, c]);
      }
    }
    return moves;
  }

  /** @param {number[]} move a legal move */
  play([r1, c1, r2, c2]) {
    if (this.removals.length > 0) {
      this.board[r1][c1] = ".";
      const around = DIRECTIONS.map(([up, right]) => [r1 + up, c1 + right]);
      this.removals = around.filter(([r, c]) => this.turn === "X" && this.board[r][c] !== "#");
    } else {
      for (let r = Math.min(r1, r2); r <= Math.max(r1, r2); r++) {
        this.board[r].fill(".", Math.min(c1, c2), Math.max(c1, c2) + 1);
      }
      this.board[r2][c2] = this.turn;
    }
    this.turn = this.enemy();
  }

  /** Whether the last move won. */
  isWon() {
    return this.legalMoves().length === 0;
  }
}

module.exports = { NAME, Game };
