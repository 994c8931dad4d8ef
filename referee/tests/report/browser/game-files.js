// The boards of games that are files.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "./browser.js";
import { Tournament, builtin, inFolder, once, referee } from "./referee.js";

const ENGINES = { ada: builtin("greedy"), bob: builtin("random") };
const WITHOUT_A_BOARD = `
class Game:
    """<b>Take the last.</b>"""
    def __init__(self, left=5): self.left = left
    def to_move(self): return 1 - self.left % 2
    def moves(self): return [("take", self.left)] if self.left else []
    def after(self, move): return Game(self.left - 1)
    def scores(self): return 1, 0
`;

const played = (game) => once(() => new Tournament(`game = "${game}"`, ENGINES).run());
const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;

/** One path outlines all the cells that changed, other than those that a piece left or came to. */
async function marks(tab) {
  const outlines = ([path]) => path?.getAttribute("d").match(/M/g).length ?? 0;
  return (await tab.page.$$eval(".shown .changed", outlines)) + (await tab.count(".shown .mark:is(.last, .from)"));
}

// The discs and the changed cells after the first move.
for (const [game, discs, changed] of [
  ["othello", 5, 2],
  ["connect-four", 1, 1],
  ["checkers", 24, 2],
  ["hex", 1, 1],
]) {
  const tournament = played(game);
  test(`${game} has discs, and marks the cells that changed`, async ({ open }) => {
    const tab = await open(`${tournament().url}#game/${tournament().game("ada", "bob").id}/1`, 390);
    await tab.text(".shown .board");
    assert.deepEqual([await tab.count(".shown .board .piece"), await marks(tab)], [discs, changed]);
    assert.equal(await tab.evaluate(overflow), 0);
  });
}

const mancala = played("mancala");
test("mancala shows counts, which hold every seed at each move", async ({ open }) => {
  const tab = await open(`${mancala().url}#game/${mancala().game("ada", "bob").id}/0`);
  await tab.text(".shown .board");
  for (let move = 0; move < 5; move++, await tab.press("ArrowRight")) {
    const counts = (await tab.texts(".shown .board .cell")).map(Number);
    assert.deepEqual([counts.length, counts.reduce((sum, count) => sum + count)], [14, 48]);
  }
});

test("a game with no board shows its moves, and its rules as text", async ({ open }) => {
  fs.writeFileSync(inFolder("take.py"), WITHOUT_A_BOARD);
  const tournament = played("take.py")();
  const tab = await open(`${tournament.url}#game/${tournament.game("ada", "bob").id}/2`);
  await tab.text(".shown .board .latest", /\(take 4\)/);
  await tab.go("rules", "p");
  await tab.text("#rules p", "<b>Take the last.</b>");
});

test("the better move of a game file is drawn with no rules at hand", async ({ open }) => {
  const tournament = played("connect-four")();
  referee("analyse", tournament.folder);
  const game = tournament.games().find(({ turning_point: point }) => point);
  const tab = await open(`${tournament.url}#game/${game.id}`);
  await tab.click(".shown .analysis button", "The better move");
  await tab.text(".shown .proposal.better");
  assert.equal(await tab.count(".shown .board .piece"), game.turning_point.move - 1);
});
