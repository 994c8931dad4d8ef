// The arena, as a student and the staff use it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, test } from "./browser.js";
import { inFolder, referee, serving } from "./referee.js";

const ROSTER = `game = "connect-four"
rules = { rows = 4, columns = 5, connect = 4 }
[arena]
baselines = ["random", "alphabeta:2"]
deadline = 2999-01-01T00:00:00Z
[[stage]]
openings = true
[[engine]]
name = "adalind"
missing = true
[[engine]]
name = "bartholo"
missing = true
[[engine]]
name = "cyprian"
missing = true
`;
const PROGRAMS = {
  broken: "def agent(game, seconds):\n    return game.best()\n",
  weak: "def agent(game, seconds):\n    print('my own log')\n    return game.moves()[0]\n",
  fair: `def agent(game, seconds):
    def worth(move):
        after = game.after(move)
        return not after.moves(), all(after.after(reply).moves() for reply in after.moves()), -abs(move[0] - 3)
    return max(game.moves(), key=worth)
`,
};

let arenas = 0;

async function startArena(cleanUp) {
  const folder = `arena-${++arenas}`;
  fs.mkdirSync(inFolder(folder));
  const writeRoster = (text) => fs.writeFileSync(inFolder(folder, "roster.toml"), text);
  writeRoster(ROSTER);
  await serving(cleanUp, "arena", folder, "--jobs", "1");
  const links = referee("arena", folder, "--links").match(/http\S+/g);
  return { links, staff: referee("arena", folder, "--staff-link").trim(), writeRoster };
}

async function handIn(tab, program) {
  fs.writeFileSync(inFolder(`${program}.py`), PROGRAMS[program]);
  await tab.page.bringToFront();
  await (await tab.page.$("#hand-in input")).uploadFile(inFolder(`${program}.py`));
  await tab.click("#hand-in button:enabled");
}

const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;

test("a student reads why a program fails, replays a loss, climbs, and meets the deadline", async ({ open, cleanUp }) => {
  const { links, staff, writeRoster } = await startArena(cleanUp);
  const bart = await open(links[1]);
  await handIn(bart, "weak");
  await bart.text("#latest .state", "passed");

  const ada = await open(links[0], 390);
  await handIn(ada, "broken");
  await ada.text("#outcome", /^Upload 1 was received on .* with the hash [0-9a-f]{16}/);
  await ada.text("#latest .step-failed", /broken\.py:2: AttributeError.*To fix it/);
  assert.equal(await ada.evaluate(overflow), 0);

  await handIn(ada, "weak");
  await ada.text("#entry", "Your entry is upload 2, the last that passed its check.");
  await ada.click("nav a", "Games");
  await ada.text("#habits h3");
  await ada.click("#game-list a.lost");
  await ada.text(".shown .log pre", /my own log/);
  await ada.text(".shown .analysis", /Proven/);
  const discs = await ada.count(".shown .board .piece");
  await ada.press("Home");
  await eventually(async () => assert.ok((await ada.count(".shown .board .piece")) < discs));
  assert.equal(await ada.evaluate(overflow), 0);

  await ada.click("nav a", "Overview");
  await handIn(ada, "fair");
  await eventually(async () => {
    const ratings = await ada.page.$$eval(".ratings circle", (dots) => dots.map((dot) => -dot.cy.baseVal.value));
    assert.ok(ratings.length === 2 && ratings[1] > ratings[0], String(ratings));
  });
  await ada.text("#figures dd", "1 of 2");
  assert.doesNotMatch(await ada.page.content(), /bartholo/);

  const extension = 'name = "bartholo"\ndeadline = 2999-01-01T00:00:00Z';
  writeRoster(ROSTER.replace("2999", "2020").replace('name = "bartholo"', extension));
  await ada.text("#figures dd", /^passed/);
  await handIn(ada, "weak");
  await ada.text("#outcome.refused", /^The deadline passed on Wed 1 Jan 2020/);
  await handIn(bart, "broken");
  await bart.text("#outcome", /^Upload 2 was received/);

  const page = await open(staff, 390);
  await page.text("#failing li", /^bartholo.*an earlier one passed.*AttributeError/);
  assert.deepEqual(await page.texts("#missing li"), ["cyprian"]);
  assert.equal(await page.evaluate(overflow), 0);
});
