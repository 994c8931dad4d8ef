// Where games and engines come from: files beside the page, a server, or the page itself.

import { html } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const loadedFiles = new Map();

export let contents = readContents();

/** @returns {Contents} */
function readContents() {
  return JSON.parse(document.getElementById("contents")?.textContent ?? "");
}

/** To be called once the page's sections have been replaced by newer ones. */
export function forgetData() {
  const { board } = contents;
  contents = readContents();
  // The page may have been opened before the run had written its roster.
  if (contents.board !== board) location.reload();
  loadedFiles.clear();
}

/** @param {string} name */
function loadFile(name) {
  const { source } = contents;
  const path = `${source.kind === "folder" ? source.folder : "data"}/${encodeURIComponent(name)}.js`;
  const loading = loadedFiles.get(path) ?? runDataScript(path);
  loadedFiles.set(path, loading);
  loading.catch(() => loadedFiles.delete(path));
  return loading;
}

/**
 * @param {string} path
 * @returns {Promise<unknown>}
 */
function runDataScript(path) {
  const advice = "Reload the page. If the report came as a zip, unpack all of it first.";
  return new Promise((resolve, reject) => {
    const script = html("script", { src: path });
    script.onload = () => resolve(Reflect.get(script, "data"));
    script.onerror = () => reject(new Error(`${path} could not be loaded. ${advice}`));
    document.head.append(script);
    script.remove();
  });
}

/** @param {string} id */
export async function loadGame(id) {
  const { source } = contents;
  const file = `games-${source.kind === "folder" ? id.slice(0, source.prefix) : id}`;
  const games = source.kind === "bundle" ? source.games : /** @type {Game[]} */ (await loadFile(file));
  const game = games.find((candidate) => candidate.id === id);
  if (!game) throw new Error(`No game here has the id ${id}.`);
  return game;
}

/** @param {string} name */
export async function loadEngine(name) {
  const { source, engines } = contents;
  if (source.kind === "bundle" && source.engine.name === name) return source.engine;
  const listing = engines.find((engine) => engine.name === name);
  if (!listing) throw new Error(`No engine here is called ${name}.`);
  return /** @type {Dossier} */ (await loadFile(listing.file));
}

/**
 * An engine's name, as a link if it has a page here.
 * @param {string} name
 */
export function engineName(name) {
  const { source } = contents;
  if (source.kind === "bundle" && source.engine.name !== name) return html("span", { class: "name" }, name);
  return html("a", { class: "name", href: `#engine/${encodeURIComponent(name)}` }, name);
}
