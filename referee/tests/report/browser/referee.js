// A real referee, which `REFEREE` names, working in a temporary folder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const REFEREE = process.env.REFEREE ?? fileURLToPath(new URL("../../../../target/debug/referee", import.meta.url));

export const workFolder = fs.mkdtempSync(path.join(os.tmpdir(), "report-"));
process.on("exit", () => fs.rmSync(workFolder, { recursive: true }));

export const inFolder = (...parts) => path.join(workFolder, ...parts);
export const onDisk = (...parts) => pathToFileURL(inFolder(...parts)).href;

export function referee(...words) {
  return execFileSync(REFEREE, words, { cwd: workFolder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Starts a referee that serves until it is stopped or the test ends. */
export async function serving(cleanUp, ...words) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(REFEREE, [...words, ...port], { cwd: workFolder, stdio: ["ignore", "ignore", "pipe"] });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const stop = (signal) => (child.kill(signal), exited);
  cleanUp(stop);
  for await (const line of readline.createInterface(child.stderr)) {
    const [url] = line.match(/http:\/\/[^/]+\//) ?? [];
    if (url) return { url, port: new URL(url).port, exited, stop };
  }
  assert.fail("the referee never said where it serves");
}

/** Makes a function do its work only the first time. */
export function once(make) {
  let made;
  return () => (made ??= make());
}

/** An engine that gives these replies, whatever it is asked. */
export function replying(...replies) {
  return script(`for reply in "${replies.join('" "')}"; do read q; echo "$reply"; done; read q`);
}

/** An engine that fills the first five squares of a row. */
export function alongRow(row) {
  return replying(...[1, 2, 3, 4, 5].map((column) => `(${row} ${column} ${column < 5 ? "nil" : "win"})`));
}

export const script = (text) => `command = ${JSON.stringify(["sh", "-c", text])}`;
export const builtin = (name) => `builtin = "${name}"`;

let tournaments = 0;

/** A roster and its results folder. `engines` goes from each name to the rest of its table. */
export class Tournament {
  constructor(settings, engines) {
    this.folder = `results-${++tournaments}`;
    this.roster = `roster-${tournaments}.toml`;
    this.url = onDisk(this.folder, "report/index.html");
    this.settings = settings;
    this.enter(engines);
  }

  /** Adds engines to the roster, or changes them. */
  enter(engines) {
    this.engines = { ...this.engines, ...engines };
    const table = ([name, rest]) => `[[engine]]\nname = ${JSON.stringify(name)}\n${rest}\n`;
    const tables = Object.entries(this.engines).map(table).join("");
    fs.writeFileSync(inFolder(this.roster), `sandbox = "off"\n${this.settings}\n${tables}`);
    return this;
  }

  run(...flags) {
    referee("run", this.roster, "--out", this.folder, ...flags);
    return this;
  }

  games(...flags) {
    return referee("games", this.folder, "--json", ...flags)
      .split("\n")
      .filter(Boolean)
      .map(JSON.parse);
  }

  game(first, second) {
    return this.games().find((game) => game.first === first && game.second === second);
  }

  standings() {
    return JSON.parse(referee("standings", this.folder, "--format", "json"));
  }

  /** Enters a result for every game that waits for one, as `decide` says. */
  record(decide) {
    const rows = this.games("--waiting").map((game) => `${game.id},${decide(game)},by hand\n`);
    fs.writeFileSync(inFolder("sheet.csv"), `game,result,why\n${rows.join("")}`);
    referee("record", this.folder, "--from", "sheet.csv");
    return this;
  }

  /** A copy of the results as they are, or as they were after so many games. */
  copy(games = Infinity) {
    const copy = new Tournament(this.settings, this.engines);
    const lines = fs.readFileSync(inFolder(this.folder, "journal.jsonl"), "utf8").split(/(?<=\n)/);
    const ends = lines.flatMap((line, index) => (line.startsWith('{"game"') ? [index + 1] : []));
    fs.mkdirSync(inFolder(copy.folder));
    fs.writeFileSync(inFolder(copy.folder, "journal.jsonl"), lines.slice(0, ends[games - 1]).join(""));
    referee("report", copy.folder);
    return copy;
  }
}
