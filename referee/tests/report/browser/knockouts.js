// A knockout: its bracket at a desk, on a phone, on paper and on a projector, and its presentation.

import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, test } from "./browser.js";
import { HARD_NAMES } from "./classes.js";
import { Tournament, alongRow, builtin, inFolder, onDisk, once, referee, serving } from "./referee.js";

const KNOCKOUT = `[[stage]]\nformat = "knockout"`;

function knockoutOf(size, settings = "") {
  const names = Array.from({ length: size }, (_, index) => HARD_NAMES[index] ?? `student-${index}`);
  const engines = Object.fromEntries(names.map((name) => [name, builtin("random")]));
  return new Tournament(`game = "konane"\nboard = 4\n${KNOCKOUT}\n${settings}`, engines).run();
}

const knockoutOf200 = once(() => knockoutOf(200, "tie_break_pairs = 0"));
const knockoutOf6 = once(() => knockoutOf(6, "tie_break_pairs = 1"));
const bracketOf = (tournament) => tournament.standings().stages.at(-1).bracket;

/** Each match that is drawn, as its round and its lines. A line is the seed, the name and the points, or "bye". */
function drawnMatches(tab) {
  return tab.page.$$eval(".shown .match", (matches) =>
    matches.map((match) => ({
      round: match.closest(".round").querySelector("h3").textContent.toLowerCase(),
      lines: [...match.children].map((line) => [...line.children].map((part) => part.textContent)),
      winner: match.querySelector(".through .name")?.textContent ?? null,
    })),
  );
}

function expectedMatches({ rounds }) {
  const points = (number) => String(number).replace(/^0\.5|\.5/, "½");
  return rounds.flatMap(({ name: round, matches }) =>
    matches.map(({ engines, winner, decided_by: by }) => {
      const line = (engine) => [String(engine.seed), engine.name, by === "bye" ? by : points(engine.points)];
      return { round, lines: engines.filter(Boolean).map(line), winner: by === "bye" ? null : winner };
    }),
  );
}

const inAnyOrder = (items) => items.map((item) => JSON.stringify(item)).sort();
const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;

for (const [size, tournament] of [
  [2, once(() => knockoutOf(2))],
  [6, knockoutOf6],
  [200, knockoutOf200],
]) {
  test(`the bracket of ${size} has every match once, and whole names at any width`, async ({ open }) => {
    const tab = await open(`${tournament().url}#bracket`);
    const bracket = bracketOf(tournament());
    await tab.text(".shown .title", `${bracket.champion} is the champion`);
    assert.deepEqual(inAnyOrder(await drawnMatches(tab)), inAnyOrder(expectedMatches(bracket)));
    const bySeed = bracket.rounds.flatMap(({ matches }) => matches).filter((match) => match.decided_by === "seed");
    assert.equal((await tab.texts(".how")).filter((how) => how.startsWith("Higher seed")).length, bySeed.length);
    for (const width of [390, 900, 1280]) {
      await tab.page.setViewport({ width, height: 900 });
      assert.equal(await tab.evaluate(overflow), 0);
      assert.deepEqual(await tab.cutOff(".shown :is(.name, .how)"), []);
    }
    await tab.click(".final .match");
    await tab.text(".shown .eyebrow", new RegExp(`^Final · A match of ${bracket.rounds.at(-1).matches[0].games} `));
  });
}

test("on paper each part of a bracket is on one page", async ({ open }) => {
  const tab = await open(`${knockoutOf200().url}#bracket`);
  const pages = (await tab.text(".bracket").then(() => tab.print())).map((words) => words.map(({ text }) => text));
  const [{ matches }] = bracketOf(knockoutOf200()).rounds;
  for (let part = 0; part < 16; part++) {
    const page = pages.find((words) => words.join(" ").includes(`part ${part + 1} of 16`));
    const engines = matches.slice(part * 8, part * 8 + 8).flatMap((match) => match.engines);
    const names = engines.map((engine) => engine?.name).filter((name) => name?.startsWith("student"));
    names.forEach((name) => assert.ok(page.includes(name), `${name} in part ${part + 1}`));
  }
});

test("on paper a bracket of 32 is one page", async ({ open }) => {
  const tab = await open(`${knockoutOf(32).url}#bracket`);
  await tab.text(".bracket");
  assert.equal((await tab.print()).length, 1);
});

test("a public bracket and its presentation are under aliases", async ({ open }) => {
  const { folder } = knockoutOf6();
  referee("report", folder, "--public", "knockout-site");
  const aliases = JSON.parse(fs.readFileSync(inFolder(folder, "aliases.json"), "utf8"));
  const tab = await open(`${onDisk("knockout-site/index.html")}#bracket`);
  await tab.text(".shown .title", `${aliases[bracketOf(knockoutOf6()).champion]} is the champion`);
  await tab.go("present/1/8", ".contender");
  const page = await tab.evaluate(() => document.documentElement.outerHTML);
  HARD_NAMES.forEach((name) => assert.ok(!page.includes(name), name));
});

test("a served bracket fills in, and the presentation waits for its end", async ({ open, cleanUp }) => {
  const engines = Object.fromEntries(["ash", "birch", "cedar"].map((name) => [name, "manual = true"]));
  const tournament = new Tournament(KNOCKOUT, engines).run();
  const { url } = await serving(cleanUp, "serve", tournament.folder);
  const tabs = [await open(`${url}#bracket`), await open(`${url}#projector`, 1920, 1080), await open(`${url}#present`)];
  await tabs[2].text(".announcement", /once it is finished/);
  for (const decided of [1, 2]) {
    tournament.record(({ first, second }) => (first < second ? "first" : "second")).run();
    for (const tab of tabs.slice(0, 2)) {
      await eventually(async () => assert.equal(await tab.count(".through"), decided));
    }
  }
  await tabs[1].text(".announcement", "The winnerash");
  await tabs[2].text(".announcement", "Semi-final");
  assert.equal(await tabs[2].count(".through"), 0);
});

/** All that can be seen, down to where each thing is. */
function screenOf(tab) {
  return tab.evaluate(() => {
    const shown = [...document.querySelectorAll("body *")].filter((element) => element.getClientRects().length > 0);
    const look = (element) => [element.cloneNode().outerHTML, element.getBoundingClientRect().toJSON()];
    const drawn = shown.filter((element) => !element.closest(".board")).map(look);
    const board = document.querySelector(".shown .board")?.outerHTML;
    return { title: document.title, address: location.hash, text: document.body.innerText, drawn, board };
  });
}

const sceneOf = (tab) => tab.evaluate(() => Number(location.hash.split("/")[1]));

/** Presses a key, and waits for the scene that it leads to. */
async function pressFor(tab, key, scene) {
  await tab.press(key);
  await eventually(async () => assert.equal(await sceneOf(tab), scene));
}

/** The second player loses every game, unless a ruling says otherwise. */
const levelKnockout = once(() => {
  const engines = Object.fromEntries(["ash", "birch", "cedar", "elm"].map((name, row) => [name, alongRow(row + 1)]));
  return new Tournament(`name = "Cup"\n${KNOCKOUT}\ntie_break_pairs = 0`, engines).run();
});

/** The same, but for the last game of the second semi-final, which sends another engine on to win the final. */
const upsetKnockout = once(() => {
  const other = levelKnockout().copy();
  const overrule = (round, winner, loser) => {
    const isLost = (game) => game.group === round && game.first === loser && game.second === winner;
    const game = other.games().find(isLost);
    referee("record", other.folder, game.id, "second", "--why", "upset");
    other.run();
    return game;
  };
  const [top, bottom] = bracketOf(other).rounds[0].matches;
  const outsider = bottom.engines.find(({ name }) => name !== bottom.winner).name;
  const { number } = overrule("semi-final", outsider, bottom.winner);
  overrule("final", outsider, top.winner);
  assert.equal(bracketOf(other).champion, outsider);
  return { other, number };
});

test("until a result is shown, the screen is the same whatever it and all later ones are", async ({ open }) => {
  const { other, number } = upsetKnockout();
  // The pairings, two games and a result come before the second semi-final.
  const sceneOfUpset = 3 + number;
  async function screens(tournament) {
    const tab = await open(`${tournament.url}#present`, 1920, 1080);
    await tab.text(".bracket");
    await tab.press(" ");
    const seen = [await screenOf(tab)];
    while ((await sceneOf(tab)) < sceneOfUpset || (await tab.count(".commentary.over")) === 0) {
      const isPlaying = (await tab.count(".commentary:not(.over)")) > 0;
      await pressFor(tab, "PageDown", (await sceneOf(tab)) + Number(!isPlaying));
      seen.push(await screenOf(tab));
    }
    return seen;
  }
  const [level, upset] = [await screens(levelKnockout()), await screens(other)];
  // A game is its first position, nine moves and the verdict.
  assert.equal(level.length, 2 + (2 + number) * 11);
  assert.notDeepEqual(level.pop(), upset.pop());
  assert.deepEqual(level, upset);
});

test("a game that is being presented looks the same however long it will be", async ({ open }) => {
  async function afterTwoMoves(last) {
    const tournament = new Tournament(`name = "Cup"\n${KNOCKOUT}\ntie_break_pairs = 0`, {
      ash: alongRow(1).replace("(1 3 nil)", last),
      birch: alongRow(2),
    }).run();
    const tab = await open(`${tournament.url}#present`);
    await tab.text(".bracket");
    await tab.press(" ");
    await pressFor(tab, "ArrowRight", 1);
    for (const key of ["ArrowRight", "ArrowRight"]) await tab.press(key);
    await tab.text(".commentary", "Move 2: birch played (2 1)");
    return screenOf(tab);
  }
  assert.deepEqual(await afterTwoMoves("(1 3 nil)"), await afterTwoMoves("(1 3 win)"));
});

test("a clicker leads to the champion, and none of its other keys does", async ({ open }) => {
  const tab = await open(`${levelKnockout().url}#present/0/8`);
  await tab.text(".bracket");
  for (const key of ["Escape", "End", "PageUp"]) await tab.press(key);
  await tab.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", repeat: true })));
  assert.equal(await tab.evaluate(() => location.hash), "#present/0/8");
  assert.equal(await tab.count(":is(nav, #view) a, .status"), 0);

  await pressFor(tab, "PageDown", 1);
  await tab.click(".screen");
  await tab.text(".commentary.over", /made five/);
  await pressFor(tab, "m", 3);
  await tab.text(".announcement", /^Through to the final.*Higher seed, level after 2 games$/);
  await tab.page.reload();
  await tab.text(".announcement", /^Through to the final/);
  await pressFor(tab, "PageUp", 2);
  assert.deepEqual(await tab.texts(".contender b"), ["1", "1"]);
  for (const scene of [6, 7, 10]) await pressFor(tab, "r", scene);
  await tab.text(".loud", new RegExp(`^The champion${bracketOf(levelKnockout()).champion}`));
});

test("moves come at the pace that is set, and scenes only if asked", async ({ open }) => {
  const tab = await open(`${levelKnockout().url}#present/1/8`);
  await tab.text(".contender");
  await sleep(1200);
  assert.equal(await tab.count(".shown .piece"), 0);
  await tab.page.select("[aria-label=Pace]", "0.25");
  await tab.press("+");
  await tab.text(".commentary.over");
  await sleep(2200);
  assert.equal(await tab.evaluate(() => location.hash), "#present/1/0.1");
  await tab.click(".presenter label");
  await eventually(async () => assert.ok((await sceneOf(tab)) > 1));
  await tab.press(" ");
  await tab.text(".presenter button", "Play");
});

test("a projector has room for every name in a knockout of 200", async ({ open }) => {
  const tab = await open(`${knockoutOf200().url}#present/0/8`, 1920, 1080);
  const { rounds } = bracketOf(knockoutOf200());
  const top = rounds[0].matches.findIndex(({ engines }) => engines.some((it) => it?.name === HARD_NAMES[0]));
  await tab.text(".bracket");
  while (!(await tab.text(".announcement")).includes(`part ${Math.floor(top / 8) + 1} of`)) {
    const scene = await sceneOf(tab);
    await tab.press("r");
    await eventually(async () => assert.ok((await sceneOf(tab)) > scene));
  }
  await tab.text(".line .name", HARD_NAMES[0]);
  for (const address of [undefined, "projector"]) {
    if (address) await tab.go(address, ".bracket");
    assert.deepEqual(await tab.cutOff(".shown .name"), []);
    const boxes = await tab.page.$$eval(".shown .match", (matches) =>
      matches.map((match) => [parseFloat(getComputedStyle(match).fontSize), match.getBoundingClientRect().bottom]),
    );
    boxes.forEach(([size, bottom]) => assert.ok(size >= 20 && bottom <= 1080, `${size} px, down to ${bottom}`));
  }
});
