// A tournament watched as it is played.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { desk, open, serving, squares, writeRoster } from "./harness.js";

/** An engine that fills a row, making each move only when the test lets it. */
const paced = (row) => [
  `for column in 1 2 3 4 5; do read q; until [ -e "${desk}/move-$column" ]; do sleep 0.05; done
   [ $column = 5 ] && flag=win || flag=nil; echo "(${row} $column $flag)"; done`,
];
const allow = (...moves) => moves.forEach((move) => fs.writeFileSync(path.join(desk, `move-${move}`), ""));

test("boards move and standings change, at a desk and on a projector", async (t) => {
  const settings = `[limits]\nmove = "5m"\naverage = "5m"`;
  writeRoster("final", settings, { adalind: paced(1), bartholo: paced(2) });
  const run = await serving(t, "run", "final.toml", "--out", "final", "--serve", "--jobs", "1");
  const watcher = await open(t, `${run.url}#live`);
  await watcher.getByRole("heading", { name: "In play", exact: true }).waitFor();

  const { url } = await serving(t, "serve", "final", "--public");
  const [projector, standings] = [await open(t, `${url}#projector`), await open(t, url)];
  await standings.getByRole("button", { name: "Engine" }).click();
  allow(1);
  await watcher.locator(".card .piece").nth(1).waitFor();
  assert.deepEqual(await squares(watcher, ".piece use", 8), ["1 1", "2 1"]);
  await watcher.goto("about:blank");

  await projector.locator(".shown .piece").nth(1).waitFor();
  const replay = await open(t, url + (await projector.locator(".shown .card").getAttribute("href")));
  allow(2);
  await replay.locator(".stage .piece").nth(3).waitFor();
  assert.equal(await replay.locator(".result").textContent(), "In play");
  assert.deepEqual(await projector.locator(".ladder b").allTextContents(), ["0", "0"]);

  allow(3, 4, 5);
  assert.equal(await run.exited, 0);
  await replay.locator(".explanation", { hasText: "made five" }).waitFor();
  await projector.getByText("Complete: 2 games").waitFor();
  await projector.locator(".shown .caption", { hasText: "made five" }).waitFor();
  assert.deepEqual(await projector.locator(".ladder b").allTextContents(), ["1", "1"]);
  assert.doesNotMatch(await projector.content(), /adalind|bartholo/);
  await standings.getByText("Complete: 2 games").waitFor();
  assert.equal(await standings.locator("th[aria-sort]").textContent(), "Engine");
  await Promise.all([projector, standings, replay].map((page) => page.close()));
});
