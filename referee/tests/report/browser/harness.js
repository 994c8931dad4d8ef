// A real referee, which `REFEREE` names, and a real Chromium, which is found on `PATH` unless `CHROMIUM` names it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const REFEREE = process.env.REFEREE ?? fileURLToPath(new URL("../../../../target/debug/referee", import.meta.url));
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const desk = fs.mkdtempSync(path.join(os.tmpdir(), "report-"));
let browser;

before(async () => {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = folders.flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(fs.existsSync);
  assert.ok(executablePath, "chromium is not on PATH");
  browser = await chromium.launch({ executablePath, args: OFFLINE, chromiumSandbox: process.getuid() !== 0 });
});

after(async () => {
  await browser?.close();
  fs.rmSync(desk, { recursive: true });
});

export function referee(...words) {
  return execFileSync(REFEREE, words, { cwd: desk, encoding: "utf8", stdio: "pipe" });
}

/** Starts a referee that serves until the test ends. */
export async function serving(test, ...words) {
  const child = spawn(REFEREE, [...words, "--port", "0"], { cwd: desk, stdio: ["ignore", "ignore", "pipe"] });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  test.after(() => child.kill() && exited);
  for await (const line of readline.createInterface(child.stderr)) {
    const [url] = line.match(/http:\/\/[^/]+\//) ?? [];
    if (url) return { url, exited };
  }
  assert.fail("the referee never said where it serves");
}

/** `engines` goes from each name to a built-in engine or, in a list, to a shell script. */
export function writeRoster(name, settings, engines) {
  const tables = Object.entries(engines).map(([engine, how]) => {
    const source = Array.isArray(how) ? `command = ${JSON.stringify(["sh", "-c", ...how])}` : `builtin = "${how}"`;
    return `[[engine]]\nname = ${JSON.stringify(engine)}\n${source}\n`;
  });
  fs.writeFileSync(path.join(desk, `${name}.toml`), `sandbox = "off"\n${settings}\n${tables.join("")}`);
}

/** Plays a tournament, and gives its report's address and its games. */
export function play(name, settings, engines) {
  writeRoster(name, settings, engines);
  referee("run", `${name}.toml`, "--out", name);
  const games = referee("games", name, "--json").trim().split("\n").map(JSON.parse);
  const game = (first, second) => games.find((other) => other.first === first && other.second === second);
  return { url: onDisk(name, "report/index.html"), games, game };
}

export function onDisk(...parts) {
  return pathToFileURL(path.join(desk, ...parts)).href;
}

/** Opens a page. The test fails if the page logs an error, or asks for anything that is not beside it. */
export async function open(test, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  const [troubles, home] = [[], new URL(".", url).href];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on("request", (request) => request.url().startsWith(home) || troubles.push(`asked for ${request.url()}`));
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(url);
  return page;
}

/** The squares on which the board's elements of some kind are drawn, as "row column", read off the screen. */
export function squares(page, selector, size) {
  return page
    .locator(".shown .board")
    .first()
    .evaluate(
      (board, [wanted, lines]) => {
        const field = board.querySelector(".field").getBoundingClientRect();
        const line = (distance) => Math.floor((distance / field.width) * lines) + 1;
        const places = [...board.querySelectorAll(wanted)].map((element) => element.closest("g").getScreenCTM());
        return places.map(({ e: x, f: y }) => `${line(field.bottom - y)} ${line(x - field.left)}`).sort();
      },
      [selector, size],
    );
}
