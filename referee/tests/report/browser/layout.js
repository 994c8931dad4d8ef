// Everything can be read: on a phone, at a desk, on paper and on a projector.

import assert from "node:assert/strict";
import { eventually, test } from "./browser.js";
import { HARD_NAMES, classOf24, classOf60, groupsOf4 } from "./classes.js";
import { Tournament, once, onDisk, referee, script } from "./referee.js";

const LONG = HARD_NAMES[0];

for (const width of [390, 1280, 1920]) {
  test(`at ${width} px no view is too wide, and no name is cut`, async ({ open }) => {
    const tab = await open(classOf24().url, width);
    const [one, other] = [LONG, HARD_NAMES[3]].map(encodeURIComponent);
    const views = {
      crosstable: ".cross",
      rules: ".terms",
      projector: ".leaderboard li",
      [`match/1/${one}/${other}`]: ".cards",
      [`game/${classOf24().game(LONG, HARD_NAMES[3]).id}`]: ".stage",
      [`engine/${one}`]: ".figures",
      standings: ".standings",
    };
    for (const [address, selector] of Object.entries(views)) {
      await tab.go(address, selector);
      const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
      assert.equal(await tab.evaluate(overflow), 0, address);
      assert.deepEqual(await tab.cutOff(".shown :is(.name, .who, .chart text, .sheet > :not(.cross))"), [], address);
    }
    assert.equal((await tab.texts(".standings thead th")).includes("Faults"), width > 390);
    const rightToLeft = await tab.page.$$eval(".standings .name", (names) =>
      names.filter((name) => getComputedStyle(name).direction === "rtl").map((name) => name.textContent),
    );
    assert.deepEqual(rightToLeft.sort(), HARD_NAMES.slice(3, 5).sort());
  });
}

const crashers = once(() => {
  const engines = Array.from({ length: 8 }, (_, index) => [`a student who crashes ${index}`, script("read q")]);
  return new Tournament(`[[stage]]\nformat = "groups"\nsize = 2`, Object.fromEntries(engines)).run();
});

test("a closed card uses its row, and names all eight", async ({ open }) => {
  const tab = await open(crashers().url);
  assert.equal((await tab.text(".who")).match(/crashes \d/g).length, 8);
  assert.deepEqual(await tab.cutOff(".who, .who bdi"), []);
  const right = (selector) => tab.page.$eval(selector, (element) => element.getBoundingClientRect().right);
  assert.equal(await right(".concern:last-child"), await right(".concerns"));
});

test("Back returns to the same place, with the same order and focus", async ({ open }) => {
  const tab = await open(classOf24().url, 1280, 500);
  const place = () =>
    tab.evaluate(() => [
      Math.round(scrollY),
      document.activeElement.textContent,
      document.activeElement.getAttribute("href"),
    ]);
  async function followAndReturn(link, arrival) {
    await tab.page.$eval(link, (element) => (element.scrollIntoView({ block: "center" }), element.focus()));
    const before = await place();
    assert.ok(before[0] > 0);
    await tab.page.click(link);
    await tab.text(arrival);
    assert.equal(await tab.evaluate(() => scrollY), 0);
    await tab.evaluate(() => history.back());
    await eventually(async () => assert.deepEqual(await place(), before));
  }
  await followAndReturn(".standings tr:nth-child(20) a", ".figures");
  await tab.go("engine/student-12", ".games");
  await tab.click(".sort", "Result");
  const rows = await tab.texts(".games tbody tr");
  await followAndReturn(".games tr:nth-child(30) .outcome", ".stage");
  assert.deepEqual(await tab.texts(".games tbody tr"), rows);
});

test("on paper every page has the columns' titles, and names are whole", async ({ open }) => {
  const pages = await (await open(classOf60().url)).print();
  const withRows = pages
    .map((words) => words.map(({ text }) => text).join(" "))
    .filter((text) => /student-\d+ \d/.test(text));
  assert.ok(withRows.length > 1);
  withRows.forEach((text) => assert.match(text, /Rank Engine Points Won Drawn Lost .*Faults/));
  assert.match(withRows[0].replaceAll(" ", ""), /\(section1\)/);
});

test("on paper a crosstable can be read, in parts if need be", async ({ open }) => {
  for (const [tournament, size] of [
    [classOf24(), 24],
    [classOf60(), 60],
  ]) {
    const tab = await open(`${tournament.url}#crosstable`);
    await tab.text(".cross");
    const words = (await tab.print()).flat();
    const cells = words.filter(({ text }) => /^(0|½|1|1½|2)$/.test(text));
    assert.ok(cells.length >= size * (size - 1), `${cells.length} cells`);
    assert.ok(Math.min(...cells.map(({ height }) => height)) > 7, "the type is too small");
  }
});

/** The rows on a full HD projector, each of which must be whole, on the screen and in large type. */
async function projected(open, tournament) {
  referee("report", tournament.folder, "--public", `${tournament.folder}-site`);
  const tab = await open(`${onDisk(`${tournament.folder}-site/index.html`)}#projector`, 1920, 1080);
  await tab.text(".leaderboard li");
  assert.deepEqual(await tab.cutOff(".projector .name"), []);
  const rows = await tab.page.$$eval(".leaderboard .name", (names) =>
    names.map((name) => [parseFloat(getComputedStyle(name).fontSize), name.getBoundingClientRect().bottom]),
  );
  rows.forEach(([size, bottom]) => assert.ok(size >= 26 && bottom <= 1080, `${size} px, down to ${bottom}`));
  return tab;
}

test("the projector fills the screen with a large class's leaders, and names the winner", async ({ open }) => {
  const tab = await projected(open, classOf60());
  const names = await tab.texts(".leaderboard .name");
  assert.equal(names.length, 24);
  assert.equal(await tab.text(".announcement"), `The winner${names[0]}`);
  const width = (selector) => tab.page.$eval(selector, (element) => element.getBoundingClientRect().width);
  assert.ok((await width(".shown .board")) + (await width(".leaderboard")) > 1700);
});

test("after groups the projector has every leader, and a game with its group", async ({ open }) => {
  const tab = await projected(open, groupsOf4());
  const { standings, stages } = groupsOf4().standings();
  const leaders = standings.filter(({ rank }) => rank === 1);
  assert.equal(await tab.count(".leaderboard li"), leaders.length);
  assert.equal(new Set(await tab.texts(".leaderboard small")).size, stages[0].groups.length);
  await tab.text(".shown .card .place", /^Group \d+$/);
});
