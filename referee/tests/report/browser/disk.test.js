// Reports opened from disk.

import assert from "node:assert/strict";
import { test } from "node:test";
import { onDisk, open, play, referee, squares } from "./harness.js";

const MARKUP = `<img src=x onerror="document.title='owned'"></script>`;
const TRICKY = `${MARKUP} #1/../50%`;

/** A script that gives these replies, whatever it is asked. */
const replying = (...replies) => [`for reply in "${replies.join('" "')}"; do read q; echo "$reply"; done; read q`];
const along = (row) => replying(...[1, 2, 3, 4, 5].map((column) => `(${row} ${column} ${column < 5 ? "nil" : "win"})`));

const five = play("five", `name = ${JSON.stringify(MARKUP)}\n[rules]\nillegal_moves = "strict"`, {
  bottom: along(1),
  greedy: "greedy",
  slow: replying("(8 1 nil)", "(8 3 nil)", "(8 5 nil)", "(8 7 nil)", "loss"),
  squatter: replying("(1 1 nil)", "(1 1 nil)"),
  [TRICKY]: [`printf '\\033[2J%s\\n' '${MARKUP.replaceAll("'", "")}' >&2; read q; echo "(3 9 nil)"; read q`],
});
const konane = play("konane", `game = "konane"\nboard = 6`, { greedy: "greedy", random: "random" });

const ranking = (page) => page.locator(".league tbody .name").allTextContents();
const caption = (page) => page.locator(".stage .caption").textContent();

async function replay(t, { url }, game) {
  const page = await open(t, `${url}#game/${game.id}`);
  await page.locator(".stage").waitFor();
  return page;
}

test("the standings sort by any column, both ways", async (t) => {
  const page = await open(t, five.url);
  const { standings } = JSON.parse(referee("standings", "five", "--format", "json"));
  const names = standings.map(({ name }) => name);
  assert.deepEqual(await ranking(page), names);
  assert.equal(await page.locator(".interval:visible").count(), 5);

  await page.getByRole("button", { name: "Engine" }).click();
  assert.deepEqual(await ranking(page), [TRICKY, "bottom", "greedy", "slow", "squatter"]);
  await page.getByRole("button", { name: "Engine" }).click();
  assert.deepEqual(await ranking(page), ["squatter", "slow", "greedy", "bottom", TRICKY]);
  await page.getByRole("button", { name: "Rating" }).click();
  const byRating = [...standings].sort((a, b) => b.rating.elo - a.rating.elo);
  assert.deepEqual(
    await ranking(page),
    byRating.map(({ name }) => name),
  );
});

test("a cell of the crosstable leads to its games", async (t) => {
  const page = await open(t, five.url);
  const column = (await ranking(page)).indexOf("slow");
  await page.getByRole("link", { name: "Crosstable" }).click();
  const cell = page.locator('tr[data-engine="bottom"] :is(.w, .l, .e, .s)').nth(column);
  assert.equal(await cell.textContent(), "2");
  await cell.click();
  await page.locator(".cards .card").first().click();
  assert.equal(await page.locator(".explanation").textContent(), five.game("bottom", "slow").explanation);
  assert.ok(page.url().endsWith(`#game/${five.game("bottom", "slow").id}`));
  await page.goBack();
  await page.getByText("A match of 2 games").waitFor();
});

test("the keyboard alone gets from the first page into a replay", async (t) => {
  const page = await open(t, five.url);
  const [best, second, third] = await ranking(page);
  const tabTo = async (selector) => {
    await page.locator(selector).first().waitFor();
    for (let tabs = 0; !(await page.locator(`${selector}:focus`).count()); tabs++) {
      assert.ok(tabs < 20, `Tab never reaches ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo('a[href="#crosstable"]');
  await page.keyboard.press("Enter");
  await tabTo(".cross td[tabindex]");
  assert.ok((await page.locator(":focus").getAttribute("title")).startsWith(`${best} against ${second}`));
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tabTo(".cards .card");
  assert.equal(await page.locator("h2.title").textContent(), `${best} v ${third}`);
  await page.keyboard.press("Enter");
  await page.locator(".stage").waitFor();
  await page.keyboard.press("Home");
  assert.equal(await caption(page), "The start");
});

test("five-in-a-row replays by keys, slider and autoplay, with row 1 at the bottom", async (t) => {
  const game = five.game("bottom", "slow");
  const page = await replay(t, five, game);
  assert.deepEqual(await squares(page, ".winning circle", 8), ["1 1", "1 2", "1 3", "1 4", "1 5"]);
  await page.keyboard.press("Home");
  for (const [index, { move }] of game.moves.entries()) {
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await squares(page, ".last circle", 8), [move.join(" ")]);
    assert.equal(await page.locator(".stage .piece").count(), index + 1);
  }
  const average = await page.locator(".clock .gauge b").nth(1).textContent();
  const mean = game.moves.filter(({ side }) => side === "first").reduce((sum, { ms }) => sum + ms / 5, 0);
  assert.ok(Math.abs(parseFloat(average) * (average.endsWith("ms") ? 1 : 1000) - mean) <= mean * 0.05, average);

  await page.getByRole("slider").fill("2");
  assert.deepEqual(await squares(page, '.piece [href="#piece-2"]', 8), ["8 1"]);
  await page.reload();
  assert.match(await caption(page), /^Move 2, slow: \(8 1\) in /);
  await page.keyboard.press("Space");
  await page.locator(".stage .winning").first().waitFor({ state: "attached" });
});

test("Konane replays with each jump and capture marked", async (t) => {
  const game = konane.game("greedy", "random");
  const page = await replay(t, konane, game);
  await page.getByRole("button", { name: "Start" }).click();
  let pieces = 36;
  for (const { move } of game.moves) {
    await page.keyboard.press("ArrowRight");
    const [row, column, toRow, toColumn] = move;
    const jumps = move.length === 2 ? 0 : Math.abs(toRow - row + toColumn - column) / 2;
    const over = (jump) => [
      row + Math.sign(toRow - row) * (2 * jump + 1),
      column + Math.sign(toColumn - column) * (2 * jump + 1),
    ];
    const taken = jumps ? Array.from({ length: jumps }, (_, jump) => over(jump)) : [move];
    assert.deepEqual(await squares(page, ".captured use", 6), taken.map((square) => square.join(" ")).sort());
    assert.deepEqual(await squares(page, ".from circle", 6), jumps ? [`${row} ${column}`] : []);
    assert.deepEqual(await squares(page, ".last circle", 6), jumps ? [`${toRow} ${toColumn}`] : []);
    assert.equal(await page.locator(".stage .piece").count(), (pieces -= taken.length));
  }
  assert.ok(game.moves.length > 4);
});

test("an illegal move is marked, even off the board", async (t) => {
  assert.deepEqual(await squares(await replay(t, five, five.game("bottom", "squatter")), ".illegal .halo", 8), ["1 1"]);
  assert.deepEqual(await squares(await replay(t, five, five.game("bottom", TRICKY)), ".illegal .halo", 8), ["3 9"]);
});

test("an engine's page has its faults, its times against both limits, and its games", async (t) => {
  const page = await open(t, five.url);
  await page.getByRole("link", { name: "squatter", exact: true }).click();
  assert.match(await page.locator(".habit", { hasText: "Illegal move" }).first().textContent(), /already taken.*Row 1/);
  const limits = await page.locator(".chart").first().locator(".limit-name").allTextContents();
  assert.deepEqual(limits, ["move limit, 30\u00a0s", "average limit, 20\u00a0s"]);
  assert.equal(await page.locator(".games tbody tr").count(), 8);
  await page.locator(".outcome").first().click();
  await page.locator(".stage").waitFor();
});

test("markup in names, logs and reasons stays text", async (t) => {
  const game = five.game("bottom", TRICKY);
  referee("record", "five", game.id, game.result, "--why", MARKUP);
  referee("report", "five");
  const page = await open(t, five.url);
  await page.locator("summary", { hasText: "Overruled" }).click();
  await page.getByRole("link", { name: game.id }).last().click();
  assert.ok((await page.locator(".explanation").textContent()).includes(MARKUP));
  assert.equal(await page.locator(".log pre").textContent(), `\\u{1b}[2J${MARKUP.replaceAll("'", "")}\n`);
  await page.locator("h2.title").getByRole("link", { name: TRICKY }).click();
  await page.locator(".figures").waitFor();
  assert.equal(await page.title(), `${TRICKY} · ${MARKUP}`);
  assert.equal(await page.locator("img").count(), 0);
});

test("the standings read and print without JavaScript", async (t) => {
  const page = await open(t, five.url, { javaScriptEnabled: false });
  for (const media of ["screen", "print"]) {
    await page.emulateMedia({ media });
    assert.equal(await page.locator(".league tbody tr:visible").count(), 5);
    assert.equal(await page.locator(".cross tbody tr:visible").count(), 5);
  }
  assert.equal(await page.locator("nav:visible").count(), 0);
});

test("every view fits a phone, and a bad address is told of", async (t) => {
  const page = await open(t, five.url, { viewport: { width: 390, height: 800 }, colorScheme: "dark" });
  const name = encodeURIComponent(TRICKY);
  const views = {
    crosstable: ".cross",
    rules: ".terms",
    projector: ".ladder",
    standings: ".league",
    [`engine/${name}`]: ".figures",
    [`match/1/${name}/slow`]: ".cards",
    [`game/${five.game("slow", TRICKY).id}`]: ".stage",
    "game/nonesuch": 'text="No game here has the id nonesuch."',
    "engine/%": "text=malformed",
  };
  for (const [address, selector] of Object.entries(views)) {
    await page.goto(`${five.url}#${address}`);
    await page.locator(selector).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, address);
  }
});

test("the public copy and a student's file replay too", async (t) => {
  referee("report", "konane", "--public", "site");
  referee("report", "konane", "--students", "own");
  const site = await open(t, onDisk("site/index.html"));
  await site.locator(".league .name").first().click();
  for (const [page, logs] of [
    [site, 0],
    [await open(t, onDisk("own/random.html")), 1],
  ]) {
    await page.locator(".outcome").first().click();
    await page.locator(".stage").waitFor();
    assert.equal(await page.locator(".log").count(), logs);
    assert.doesNotMatch(await page.locator("main").textContent(), /greedy|random/);
  }
});

test("a student's file shows the grade", async (t) => {
  referee("report", "konane", "--students", "own");
  const page = await open(t, onDisk("own/random.html"));
  assert.match(await page.locator("#grade").textContent(), /^Your grade: [\d.]+ of 15.*which earns/);
});
