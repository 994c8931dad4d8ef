// What `referee analyse` adds to a replay and to an engine's page.

import assert from "node:assert/strict";
import { test } from "./browser.js";
import { Tournament, once, onDisk, referee, replying } from "./referee.js";

const squares = (...list) => list.map((square) => `(${square} nil)`);

/** Careless ignores an open three in row 4 with move 6. */
const analysed = once(() => {
  const tournament = new Tournament("", {
    attacker: replying(...squares("4 3", "4 4", "4 5", "4 2"), "(4 6 win)"),
    careless: replying(...squares("5 4", "3 4", "8 8", "4 1"), "loss"),
  }).run();
  referee("analyse", tournament.folder, "--budget", "200ms");
  return tournament;
});

test("a replay marks the turning point, and shows the better move and the winning line", async ({ open }) => {
  const game = analysed().game("attacker", "careless");
  const tab = await open(`${analysed().url}#game/${game.id}`);
  await tab.text(".statement.turning-point", /move 6, \(8 8\)/);
  assert.match(await tab.text(".moves .turning-point"), /^6\(8 8\)/);
  assert.equal(await tab.count(".advantage .proven"), 4);
  assert.equal(await tab.count(".advantage .estimate"), 6);

  await tab.click(".turning-point .line button", "The better move");
  assert.deepEqual(await tab.squares(".proposal.better circle", 8), [game.turning_point.better.join(" ")]);
  assert.deepEqual(await tab.squares(".proposal.played circle", 8), ["8 8"]);
  assert.equal(await tab.count(".stage .piece"), 5);

  await tab.click(".turning-point .line button", "The winning line");
  assert.deepEqual(await tab.texts(".line-number"), ["1", "2", "3"]);
  assert.equal(await tab.count(".stage .mark.winning"), 5);
  await tab.text(".stage .caption", /^Not played/);

  await tab.press("ArrowRight");
  await tab.text(".stage .caption", /^Move 7/);
  assert.equal(await tab.count(".line-number, .proposal, [aria-pressed]"), 0);
});

test("on a phone, a student's habit leads to the move that shows it", async ({ open }) => {
  referee("report", analysed().folder, "--students", "habits");
  const tab = await open(onDisk("habits/careless.html"), 360, 740);
  await tab.text(".habit p", /you left a threat that wins within two moves/);
  await tab.click(".habit a");
  await tab.text(".stage .caption", /^Move 6, .*\(8 8\)/);
  assert.deepEqual(await tab.cutOff(".analysis, .statement p, .line button"), []);
});
