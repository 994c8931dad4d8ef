// Real browsers, found on `PATH`. `BROWSERS=firefox` picks one, and `ONLY=pattern` the tests whose names match.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const MAX_WAIT_MS = 90_000;
const BROWSERS = {
  chromium: {
    commands: ["chromium", "chromium-browser"],
    browser: "chrome",
    args: ["--disable-gpu", "--disable-component-update", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    // A hidden tab is to be slowed as it is for a user.
    ignoreDefaultArgs: ["--disable-background-timer-throttling", "--disable-renderer-backgrounding"],
  },
  firefox: { commands: ["firefox-esr", "firefox"], browser: "firefox" },
};

const tests = [];

/** Declares a test. Its function is given `open`, which opens a page, and `cleanUp`, which takes a function. */
export function test(name, run) {
  if (name.match(process.env.ONLY ?? "")) tests.push({ name, run });
}

export function launch(name) {
  const { commands, ...options } = BROWSERS[name];
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath = folders
    .flatMap((folder) => commands.map((file) => path.join(folder, file)))
    .find(fs.existsSync);
  assert.ok(executablePath, `${commands[0]} is not on PATH`);
  return puppeteer.launch({ executablePath, timeout: MAX_WAIT_MS, ...options });
}

export function runInBrowsers() {
  for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(BROWSERS)) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await launch(name)));
      after(() => browser?.close());
      for (const { name: title, run } of tests) it(title, () => runTest(browser, run));
    });
  }
}

/** A test also fails if a script throws, or a page asks for anything that is not beside it. */
async function runTest(browser, run) {
  const [cleanUps, problems] = [[], []];
  async function open(url, width = 1280, height = 900) {
    const page = await browser.newPage();
    cleanUps.push(() => page.isClosed() || page.close());
    page.setDefaultTimeout(MAX_WAIT_MS);
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("request", (request) => {
      const isOutside = /^https?:/.test(request.url()) && new URL(request.url()).origin !== new URL(url).origin;
      if (isOutside) problems.push(`asked for ${request.url()}`);
    });
    await page.setViewport({ width, height });
    await page.goto(url);
    return new Tab(page);
  }
  try {
    await run({ open, cleanUp: (cleanUp) => cleanUps.push(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
  assert.deepEqual(problems, []);
}

/** Waits until `check` passes, and fails as it last did if it never does. */
export async function eventually(check) {
  for (const started = Date.now(); ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - started > MAX_WAIT_MS) throw error;
    }
  }
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  evaluate(script, ...values) {
    return this.page.evaluate(script, ...values);
  }

  /** The text of each element that is shown, with its blanks tidied. */
  texts(selector) {
    return this.evaluate((wanted) => {
      const shown = [...document.querySelectorAll(wanted)].filter((element) => element.getClientRects().length > 0);
      return shown.map((element) => element.textContent.replace(/\s+/g, " ").trim());
    }, selector);
  }

  async count(selector) {
    return (await this.texts(selector)).length;
  }

  /** Waits for such an element, and gives its text. */
  text(selector, pattern = /(?:)/) {
    return eventually(async () => {
      const texts = await this.texts(selector);
      const found = texts.find((text) => (pattern.test ? pattern.test(text) : text === pattern));
      assert.ok(found !== undefined, `no ${selector} has ${pattern}: ${JSON.stringify(texts)}`);
      return found;
    });
  }

  /** Each row of a table, as an object from the columns' titles to the cells' text. A name stands for its cell. */
  rows(selector) {
    return this.page.$eval(selector, (table) => {
      const [titles, ...rows] = [...table.rows].map((row) =>
        [...row.cells].map((cell) => (cell.querySelector(".name") ?? cell).textContent.trim()),
      );
      return rows.map((cells) => Object.fromEntries(titles.map((title, index) => [title, cells[index]])));
    });
  }

  /** Clicks with the mouse. */
  async click(selector, pattern) {
    const text = await this.text(selector, pattern);
    const find = (wanted, words) =>
      [...document.querySelectorAll(wanted)].find(
        (element) => element.getClientRects().length > 0 && element.textContent.replace(/\s+/g, " ").trim() === words,
      );
    await (await this.page.evaluateHandle(find, selector, text)).click();
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  /** Goes to an address within the report, and waits for an element of its view. */
  async go(address, selector) {
    await this.evaluate((hash) => {
      if (location.hash !== hash) document.getElementById("view").replaceChildren();
      location.hash = hash;
    }, `#${address}`);
    const section = ["standings", "crosstable", "rules"].includes(address) ? address : "view";
    return this.text(`#${section}.shown ${selector}`);
  }

  /** The squares on which the board's elements of some kind are drawn, as "row column", read off the screen. */
  squares(selector, size) {
    const read = (board, wanted, lines) => {
      const field = board.querySelector(".field").getBoundingClientRect();
      const line = (distance) => Math.floor((distance / field.width) * lines) + 1;
      const places = [...board.querySelectorAll(wanted)].map((element) => element.closest("g").getScreenCTM());
      return places.map(({ e: x, f: y }) => `${line(field.bottom - y)} ${line(x - field.left)}`).sort();
    };
    return this.page.$eval(".shown .board", read, selector, size);
  }

  /** The text of each such element that is cut short, or lies outside its parent or the window's width. */
  cutOff(selector) {
    return this.evaluate((wanted) => {
      const isCut = (element) => {
        const [box, parent] = [element, element.parentElement].map((one) => one.getBoundingClientRect());
        const isOutside = box.right > Math.min(parent.right, innerWidth) + 1 || box.left < parent.left - 1;
        const isBlock = element instanceof HTMLElement && getComputedStyle(element).display !== "inline";
        return isOutside || (isBlock && (box.height > parent.height + 1 || element.scrollWidth > box.width + 2));
      };
      const shown = [...document.querySelectorAll(wanted)].filter((element) => element.getClientRects().length > 0);
      return shown.filter(isCut).map((element) => element.textContent);
    }, selector);
  }

  /** Prints on A4. Gives each page's words, with the height of each in points. */
  async print() {
    const input = await this.page.pdf({ format: "A4" });
    const xml = execFileSync("pdftotext", ["-bbox", "-", "-"], { input, encoding: "utf8" });
    const words = (page) => [...page.matchAll(/yMin="(.*?)".*?yMax="(.*?)">(.*?)</g)];
    const pages = xml.split("<page ").slice(1);
    return pages.map((page) => words(page).map(([, top, bottom, text]) => ({ text, height: bottom - top })));
  }
}
