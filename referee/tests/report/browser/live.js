// A tournament watched as it is played, and a page that stays open while servers come and go.

import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, test } from "./browser.js";
import { Tournament, inFolder, script, serving } from "./referee.js";

const NAMES = /adalind|bartholo/;
const TWO_STAGES = `[[stage]]\nformat = "groups"\nsize = 2\n[[stage]]\nformat = "round-robin"`;

/** Starts a run between engines that each fill a row, making each move only when the test allows it. */
async function pacedRun(cleanUp, ...flags) {
  const gates = fs.mkdtempSync(inFolder("gates-"));
  const paced = (columns, row) =>
    script(`for column in ${columns}; do read q; until [ -e "${gates}/$column" ]; do sleep 0.1; done
      [ $column = 5 ] && flag=win || flag=nil; echo "(${row} $column $flag)"; done`);
  const engines = { adalind: paced("1 2 3 4 5", 1), bartholo: paced("1 2 3 4 6", 2) };
  const tournament = new Tournament(`[limits]\nmove = "5m"\naverage = "5m"`, engines);
  const words = ["run", tournament.roster, "--out", tournament.folder, "--serve", "--jobs", "1", ...flags];
  const allow = (...moves) => moves.forEach((move) => fs.writeFileSync(`${gates}/${move}`, ""));
  return {
    ...(await serving(cleanUp, ...words)),
    folder: tournament.folder,
    allow,
    finish: () => allow(1, 2, 3, 4, 5, 6),
  };
}

test("boards move, and the end of the run leaves the standings and the games", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp);
  const tab = await open(`${run.url}#live`);
  await tab.text("h2", "In play");
  run.allow(1);
  await eventually(async () => assert.deepEqual(await tab.squares(".piece use", 8), ["1 1", "2 1"]));
  assert.deepEqual(await tab.texts(".leaderboard b"), ["0", "0"]);
  await tab.click(".shown .card");
  run.allow(2);
  await eventually(async () => assert.equal(await tab.count(".stage .piece"), 4));
  assert.equal(await tab.text(".result"), "In play");

  run.finish();
  assert.equal(await run.exited, 0);
  await tab.text(".explanation", /made five/);
  await tab.text("#notice", /^The run has ended.*referee serve DIR --port \d+.*report\/index.html/);
  await tab.go("engine/bartholo", ".games");
  await tab.click(".games tr:last-child .outcome", "lost");
  await tab.text(".explanation", /^adalind made five/);
});

test("a hidden tab gets the final standings", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp);
  const tab = await open(run.url);
  await tab.text(".status", /2 to play/);
  await (await open("about:blank")).page.bringToFront();
  await eventually(async () => assert.ok(await tab.evaluate(() => document.hidden)));
  // After five minutes, a browser runs the timers of a hidden tab once a minute.
  await tab.evaluate(() => (window.setTimeout = window.setInterval = () => 0));
  run.finish();
  assert.equal(await run.exited, 0);
  assert.deepEqual(await tab.texts(".status"), ["Complete: 2 games, all distinct."]);
  assert.deepEqual(await tab.texts(".standings .points"), ["2", "0"]);
  assert.ok(await tab.evaluate(() => document.hidden));
});

test("a page opened under aliases shows no name, whichever server follows", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp, "--public");
  const tab = await open(`${run.url}#projector`);
  await tab.text(".shown .card");
  await tab.evaluate((names) => {
    const check = () => new RegExp(names).test(document.documentElement.outerHTML) && (window.sawName = true);
    new MutationObserver(check).observe(document, { childList: true, subtree: true });
  }, NAMES.source);
  run.finish();
  await run.exited;
  await tab.text(".announcement", /^The winner\w+ \w+$/);

  // Each server is told apart by an alias that is typed into the key before it starts.
  const key = inFolder(run.folder, "aliases.json");
  for (const [alias, ...flags] of [["Owl"], ["Wren", "--public"], ["Lark"]]) {
    fs.writeFileSync(key, JSON.stringify({ ...JSON.parse(fs.readFileSync(key, "utf8")), adalind: alias }));
    const server = await serving(cleanUp, "serve", run.folder, "--port", run.port, ...flags);
    await tab.text(".leaderboard .name", alias);
    assert.equal(await tab.evaluate(() => window.sawName), undefined);
    if (alias !== "Lark") await server.stop();
  }
  await tab.page.reload();
  await tab.click(".leaderboard .name", "Lark");
  await tab.click(".outcome");
  await tab.text(".explanation", /^Lark made five/);
  assert.doesNotMatch(await tab.page.content(), NAMES);
});

test("a page with names goes over to aliases when its server does", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp);
  run.finish();
  await run.exited;
  const named = await serving(cleanUp, "serve", run.folder);
  const tab = await open(named.url);
  await tab.text(".standings .name", NAMES);
  await named.stop();
  await tab.text("#notice", /^The server does not answer/);
  assert.equal(await tab.go("engine/adalind", "h2"), "This could not be loaded");
  await tab.go("standings", ".standings");
  await serving(cleanUp, "serve", run.folder, "--port", named.port, "--public");
  await tab.text(".standings .name", /^\w+ \w+$/);
  assert.doesNotMatch(await tab.page.content(), NAMES);
});

test("sorted tables go on changing, and stay sorted", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp);
  const tab = await open(run.url);
  await tab.text(".status", /2 to play/);
  await tab.click(".sort", "Engine");
  await tab.go("engine/adalind", ".games");
  await tab.click(".sort", "Played");
  await tab.click(".sort", "Played");
  run.finish();
  await eventually(async () => assert.deepEqual(await tab.texts(".outcome"), ["won", "won"]));
  assert.deepEqual(await tab.texts(".games .player"), ["second", "first"]);
  assert.equal(await tab.evaluate(() => document.activeElement.textContent), "Played");
  await tab.go("standings", ".standings");
  assert.equal(await tab.text("th[aria-sort]"), "Engine");
});

test("a game that Ctrl-C drops is no longer in play", async ({ open, cleanUp }) => {
  const run = await pacedRun(cleanUp);
  const server = await eventually(() => serving(cleanUp, "serve", run.folder));
  const board = await open(`${server.url}#live`);
  await board.text(".shown .caption", "It is being played now.");
  const tab = await open(run.url + (await board.page.$eval(".shown .card", (card) => card.hash)));
  await tab.text(".result", "In play");
  await run.stop("SIGINT");
  await tab.text(".explanation", /^It was stopped before its end/);
  await board.text("h2", "No game is in play");
  assert.equal(await board.count(".thinking"), 0);
});

test("the projector announces a new stage", async ({ open, cleanUp }) => {
  const engines = { adalind: "manual = true", bartholo: "manual = true" };
  const tournament = new Tournament(TWO_STAGES, engines).run();
  const tab = await open(`${(await serving(cleanUp, "serve", tournament.folder)).url}#projector`, 1920, 1080);
  assert.equal(await tab.text(".announcement", /Stage/), "Stage 1 of 2: Groups");
  tournament.record(() => "first");
  await tab.text(".announcement.loud", "Now startingStage 2 of 2: Round robin");
});
