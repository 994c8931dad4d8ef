// Where games and engines come from: files beside the page, a server, or the page itself.

import { html, nameOf } from "./dom.js";

export let contents = readContents(document);

/** A page that was opened under aliases asks for nothing else, whichever server comes to have its address. */
export const isPublic = contents.source.kind === "server" && contents.source.public;

/** @type {Map<string, Promise<unknown>>} */
const loadedFiles = new Map();
/** @type {Bundle | undefined} */
let bundle = contents.source.kind === "bundle" ? contents.source : undefined;

/** A file that should be there could not be had. */
export class LoadError extends Error {}

/**
 * @param {Document} page
 * @returns {Contents}
 */
export function readContents(page) {
  return JSON.parse(page.getElementById("contents")?.textContent ?? "");
}

/** To be called once the page's sections have been replaced by newer ones. */
export function forgetData() {
  contents = readContents(document);
  loadedFiles.clear();
  bundle = undefined;
}

/**
 * @param {string} path
 * @param {string[]} parameters
 */
export function serverUrl(path, ...parameters) {
  const query = [...parameters, ...(isPublic ? ["public"] : [])].join("&");
  return query ? `${path}?${query}` : path;
}

/** How to get at the games once the server has stopped. */
export function serverHint() {
  const flags = `${isPublic ? " --public" : ""}${location.port && ` --port ${location.port}`}`;
  const onDisk = isPublic ? "" : " The whole report is also in the results folder, as `report/index.html`.";
  return `\`referee serve DIR${flags}\` starts it again.${onDisk}`;
}

/** Loads every game and engine from a server that is about to stop. A very large tournament gives none. */
export async function loadEverything() {
  const everything = /** @type {Bundle} */ (await loadFile("all"));
  if (everything.engines.length > 0) bundle = everything;
  return bundle !== undefined;
}

/** @param {string} name */
function loadFile(name) {
  const { source } = contents;
  const file = `${encodeURIComponent(name)}.js`;
  const [path, problem] =
    source.kind === "folder"
      ? [`${source.folder}/${file}`, "Reload the page. If the report came as a zip, unpack all of it first."]
      : [serverUrl(`data/${file}`), `The server does not answer. ${serverHint()}`];
  const loading = loadedFiles.get(path) ?? runDataScript(path, problem);
  loadedFiles.set(path, loading);
  loading.catch(() => loadedFiles.delete(path));
  return loading;
}

/**
 * @param {string} path
 * @param {string} problem what to say if it fails
 * @returns {Promise<unknown>}
 */
function runDataScript(path, problem) {
  return new Promise((resolve, reject) => {
    const script = html("script", { src: path });
    script.onload = () => resolve(Reflect.get(script, "data"));
    script.onerror = () => reject(new LoadError(problem));
    document.head.append(script);
    script.remove();
  });
}

/**
 * The files that hold the games whose ids start so, or enough of them to hold two.
 * @param {string} start
 */
function gameFiles(start) {
  const { source } = contents;
  const overlaps = (/** @type {string} */ prefix) => start.startsWith(prefix) || prefix.startsWith(start);
  const prefixes = source.kind === "folder" ? source.prefixes.filter(overlaps).slice(0, 2) : [start];
  return prefixes.map((prefix) => /** @type {Promise<Game[]>} */ (loadFile(`games-${prefix}`)));
}

/**
 * @param {string} id
 * @returns {Promise<Game>}
 */
async function loadPracticeGame(id) {
  const response = await fetch(`games/${encodeURIComponent(id)}`).catch(() => undefined);
  if (response?.status === 404) throw new Error(await response.text());
  if (!response?.ok) throw new LoadError("The arena does not answer. Try again in a moment.");
  return response.json();
}

/** @param {string} id the id, or a start of it that no other has */
export async function loadGame(id) {
  if (contents.source.kind === "arena") return loadPracticeGame(id);
  const start = id.trim().toLowerCase();
  const games = bundle?.games ?? (await Promise.all(gameFiles(start))).flat();
  const [game, other] = games.filter((candidate) => candidate.id.startsWith(start));
  if (!game) throw new Error(`No game here has the id ${id}.`);
  if (other) throw new Error(`Several games have an id that starts so, such as ${game.id} and ${other.id}.`);
  return game;
}

/** @param {string} name */
export async function loadEngine(name) {
  const bundled = bundle?.engines.find((engine) => engine.name === name);
  if (bundled) return bundled;
  const listing = contents.engines.find((engine) => engine.name === name);
  if (!listing) throw new Error(`No engine here is called ${name}.`);
  return /** @type {EnginePage} */ (await loadFile(listing.file));
}

/**
 * An engine's name, as a link if it has a page here.
 * @param {string} name
 */
export function engineName(name) {
  const hasPage = [...contents.engines, ...(bundle?.engines ?? [])].some((engine) => engine.name === name);
  return nameOf(name, hasPage ? `#engine/${encodeURIComponent(name)}` : undefined);
}
