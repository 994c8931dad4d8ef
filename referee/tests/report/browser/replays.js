// Getting about a report on disk, and replaying its games.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "./browser.js";
import { Tournament, alongRow, builtin, inFolder, onDisk, once, referee, replying, script } from "./referee.js";

const MARKUP = `<img src=x onerror="document.title='owned'"></script>`;
const TRICKY = `${MARKUP} #1/../50%`;

const five = once(() =>
  new Tournament(`name = ${JSON.stringify(MARKUP)}\n[rules]\nillegal_moves = "strict"`, {
    bottom: alongRow(1),
    greedy: builtin("greedy"),
    slow: replying("(8 1 nil)", "(8 3 nil)", "(8 5 nil)", "(8 7 nil)", "loss"),
    squatter: replying("(1 1 nil)", "(1 1 nil)"),
    [TRICKY]: script(`printf '\\033[2J%s\\n' '${MARKUP.replaceAll("'", "")}' >&2; read q; echo "(3 9 nil)"; read q`),
  }).run(),
);
const konane = once(() =>
  new Tournament(`game = "konane"\nboard = 6`, { greedy: builtin("greedy"), random: builtin("random") }).run(),
);

const ranking = (tab) => tab.texts(".standings tbody .name");

async function replay(open, { url }, game) {
  const tab = await open(`${url}#game/${game.id}`);
  await tab.text(".stage");
  return tab;
}

test("the standings sort by any column, both ways", async ({ open }) => {
  const tab = await open(five().url);
  const { standings } = five().standings();
  const names = (entries) => entries.map(({ name }) => name);
  assert.deepEqual(await ranking(tab), names(standings));

  await tab.click(".sort", "Engine");
  assert.deepEqual(await ranking(tab), [TRICKY, "bottom", "greedy", "slow", "squatter"]);
  await tab.press("Enter");
  assert.deepEqual(await ranking(tab), ["squatter", "slow", "greedy", "bottom", TRICKY]);
  await tab.click(".sort", "Lost");
  assert.deepEqual(await ranking(tab), names([...standings].sort((a, b) => b.losses - a.losses)));
});

test("a cell of the crosstable leads to its games", async ({ open }) => {
  const [tab, game] = [await open(five().url), five().game("bottom", "slow")];
  const column = (await ranking(tab)).indexOf("slow");
  await tab.click("nav a", "Crosstable");
  await tab.click(`tr[data-engine="bottom"] > :nth-child(${5 + column})`, "2");
  await tab.click(".cards .card");
  assert.equal(await tab.text(".explanation"), game.explanation);
  assert.equal(await tab.evaluate(() => location.hash), `#game/${game.id}`);
  await tab.evaluate(() => history.back());
  await tab.text(".eyebrow", "A match of 2 games");
});

test("the keyboard alone gets from the first page into a replay", async ({ open }) => {
  const tab = await open(five().url);
  const [best, second, third] = await ranking(tab);
  const tabTo = async (selector) => {
    await tab.text(selector);
    for (let tabs = 0; !(await tab.evaluate((wanted) => document.activeElement.matches(wanted), selector)); tabs++) {
      assert.ok(tabs < 20, `Tab never reaches ${selector}`);
      await tab.press("Tab");
    }
  };
  await tabTo('a[href="#crosstable"]');
  await tab.press("Enter");
  await tabTo(".cross td[tabindex]");
  assert.ok((await tab.evaluate(() => document.activeElement.title)).startsWith(`${best} against ${second}`));
  await tab.press("ArrowRight");
  await tab.press("Enter");
  await tabTo(".cards .card");
  assert.equal(await tab.text("h2.title"), `${best} v ${third}`);
  await tab.press("Enter");
  await tab.text(".stage");
  await tab.press("Home");
  assert.equal(await tab.text(".stage .caption"), "The start");
});

test("five-in-a-row replays by keys, slider and autoplay, with row 1 at the bottom", async ({ open }) => {
  const game = five().game("bottom", "slow");
  const tab = await replay(open, five(), game);
  assert.deepEqual(await tab.squares(".winning circle", 8), ["1 1", "1 2", "1 3", "1 4", "1 5"]);
  await tab.press("Home");
  for (const [index, { move }] of game.moves.entries()) {
    await tab.press("ArrowRight");
    assert.deepEqual(await tab.squares(".last circle", 8), [move.join(" ")]);
    assert.equal(await tab.count(".stage .piece"), index + 1);
  }
  const [amount, unit] = (await tab.texts(".clock .gauge b"))[1].split(" ");
  const mean = game.moves.filter(({ side }) => side === "first").reduce((sum, { ms }) => sum + ms / 5, 0);
  assert.ok(Math.abs(amount * { µs: 0.001, ms: 1, s: 1000 }[unit] - mean) <= mean * 0.05, `${amount} ${unit}`);

  await tab.page.$eval(".controls input", (slider) => {
    slider.value = "2";
    slider.dispatchEvent(new Event("input"));
  });
  assert.deepEqual(await tab.squares('.piece [href="#piece-2"]', 8), ["8 1"]);
  await tab.page.reload();
  await tab.text(".stage .caption", /^Move 2, slow: \(8 1\) in /);
  await tab.press(" ");
  await tab.text(".stage .winning");
});

test("Space plays, even after a click on a button", async ({ open }) => {
  const tab = await replay(open, konane(), konane().game("greedy", "random"));
  await tab.click(".controls .start");
  await tab.press(" ");
  await tab.text(".stage .caption", /^Move [2-9]/);
  await tab.press(" ");
  assert.equal(await tab.count('.controls [title="Play"]'), 1);
  assert.match(await tab.text(".stage .caption"), /^Move/);
});

test("Konane replays with each jump and capture marked", async ({ open }) => {
  const game = konane().game("greedy", "random");
  const tab = await replay(open, konane(), game);
  await tab.click(".controls .start");
  let pieces = 36;
  for (const { move } of game.moves) {
    await tab.press("ArrowRight");
    const [row, column, toRow, toColumn] = move;
    const jumps = move.length === 2 ? 0 : Math.abs(toRow - row + toColumn - column) / 2;
    const over = (jump) => [
      row + Math.sign(toRow - row) * (2 * jump + 1),
      column + Math.sign(toColumn - column) * (2 * jump + 1),
    ];
    const taken = jumps ? Array.from({ length: jumps }, (_, jump) => over(jump)) : [move];
    assert.deepEqual(await tab.squares(".captured use", 6), taken.map((square) => square.join(" ")).sort());
    assert.deepEqual(await tab.squares(".from circle", 6), jumps ? [`${row} ${column}`] : []);
    assert.deepEqual(await tab.squares(".last circle", 6), jumps ? [`${toRow} ${toColumn}`] : []);
    assert.equal(await tab.count(".stage .piece"), (pieces -= taken.length));
  }
  assert.ok(game.moves.length > 4);
});

test("an illegal move is marked, even off the board", async ({ open }) => {
  const tab = await replay(open, five(), five().game("bottom", "squatter"));
  assert.deepEqual(await tab.squares(".illegal .halo", 8), ["1 1"]);
  await tab.go(`game/${five().game("bottom", TRICKY).id}`, ".stage");
  assert.deepEqual(await tab.squares(".illegal .halo", 8), ["3 9"]);
});

test("an address takes the start of an id, and a bad one is explained", async ({ open }) => {
  const [tab, game] = [await open(five().url), five().game("bottom", "slow")];
  assert.equal(await tab.go(`game/${game.id.slice(0, 5).toUpperCase()}`, ".explanation"), game.explanation);
  assert.match(await tab.go("game/", "p"), /^Several games have an id that starts so/);
  assert.equal(await tab.go("game/nonesuch", "p"), "No game here has the id nonesuch.");
  assert.match(await tab.go("engine/%", "p"), /malformed/);
});

test("an engine's page has its faults, its times against both limits, and its games", async ({ open }) => {
  const tab = await open(five().url);
  await tab.click(".standings .name", "squatter");
  await tab.text(".finding", /^Illegal move.*already taken.*Row 1/);
  assert.deepEqual(await tab.texts("figure:first-child .limit-name"), ["move limit, 30 s", "average limit, 20 s"]);
  assert.equal(await tab.count(".games tbody tr"), 8);
  await tab.click(".outcome");
  await tab.text(".stage");
});

test("markup in names, logs and reasons stays text", async ({ open }) => {
  const game = five().game("bottom", TRICKY);
  referee("record", five().folder, game.id, game.result, "--why", MARKUP);
  const tab = await open(five().url);
  await tab.click("summary", /^Overruled/);
  await tab.click("details[open] .id", game.id);
  assert.ok((await tab.text(".explanation")).includes(MARKUP));
  assert.equal(await tab.text(".log pre"), `\\u{1b}[2J${MARKUP.replaceAll("'", "")}`);
  await tab.click("h2.title a", TRICKY);
  await tab.text(".figures");
  assert.equal(await tab.evaluate(() => document.title), `${TRICKY} · ${MARKUP}`);
  assert.equal(await tab.evaluate(() => document.images.length), 0);
});

test("the standings read and print without JavaScript", async ({ open }) => {
  const page = fs.readFileSync(inFolder(five().folder, "report/index.html"), "utf8");
  fs.writeFileSync(inFolder("unscripted.html"), page.replace(/<script.*?<\/script>/gs, ""));
  const tab = await open(onDisk("unscripted.html"));
  assert.equal(await tab.count(".sort"), 0);
  assert.deepEqual([await tab.count(".standings tbody tr"), await tab.count(".cross tbody tr")], [5, 5]);
  const words = (await tab.print()).flat().map(({ text }) => text);
  assert.ok(["Rank", "Place", "Limits"].every((word) => words.includes(word)) && !words.includes("Crosstable"));
});

test("the public copy and a student's file replay too, and the student's has the grade", async ({ open }) => {
  referee("report", konane().folder, "--public", "site");
  referee("report", konane().folder, "--students", "own");
  const replayUnderAliases = async (tab, logs) => {
    await tab.click(".outcome");
    await tab.text(".stage");
    assert.equal(await tab.count(".log"), logs);
    assert.doesNotMatch(await tab.text("main"), /greedy|random/);
  };
  const site = await open(onDisk("site/index.html"));
  await site.click(".standings .name");
  await replayUnderAliases(site, 0);
  const own = await open(onDisk("own/random.html"));
  await replayUnderAliases(own, 1);
  await own.click("nav a", "Your games");
  await own.text("#grade", /^Your grade: [\d.]+ of 15.*which earns/);
});
