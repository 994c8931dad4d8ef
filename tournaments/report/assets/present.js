// Presents a finished knockout, at the instructor's pace.
//
// Nothing here tells how many moves, games or scenes are left, and no one key leads to the end.

import { contents } from "./data.js";
import { fill, html, prose } from "./dom.js";
import { keepNamesFitted } from "./fit.js";
import { scenesOf } from "./scenes.js";
import { headline, slideOf } from "./slides.js";

/** Seconds a move. */
const PACES = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const USUAL_PACE = 1;
/** When it goes on by itself, a verdict or a bracket stays for this many moves' time, and can always be read. */
const HOLD = { moves: 5, minSeconds: 2 };
const PRESENTER_KEYS = "`→` next · `←` back · `Space` pause · `+` `−` pace · `m` match · `r` round · `f` full screen";

/** Where the presentation is, and how it moves on. */
class Presentation {
  screen = html("div", { class: "screen" });
  index = 0;
  step = 0;
  /** None while one is being loaded. @type {Slide | undefined} */
  slide;
  pace = USUAL_PACE;
  isPaused = false;
  isAutomatic = false;
  timer = 0;
  onChange = () => {};

  /**
   * @param {Knockout} knockout
   * @param {AbortSignal} signal
   */
  constructor(knockout, signal) {
    this.knockout = knockout;
    this.scenes = scenesOf(knockout);
    this.signal = signal;
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /** @param {number} index */
  async open(index, isAtEnd = false) {
    if (!this.scenes[index]) return;
    clearTimeout(this.timer);
    [this.index, this.slide] = [index, undefined];
    const slide = await slideOf(this.knockout, this.scenes[index]);
    if (this.signal.aborted || this.index !== index) return;
    this.slide = slide;
    fill(this.screen, slide.elements);
    this.showStep(isAtEnd ? slide.lastStep : 0);
  }

  /** @param {number} step */
  showStep(step) {
    this.slide?.draw(step, step === this.step + 1);
    this.step = step;
    this.resume();
  }

  /** Starts the wait for the next move or scene again, under the settings as they now are. */
  resume() {
    clearTimeout(this.timer);
    this.onChange();
    if (!this.slide || this.isPaused) return;
    if (this.step < this.slide.lastStep) {
      this.timer = setTimeout(() => this.showStep(this.step + 1), this.pace * 1000);
    } else if (this.isAutomatic) {
      const seconds = Math.max(HOLD.minSeconds, HOLD.moves * this.pace);
      this.timer = setTimeout(() => this.open(this.index + 1), seconds * 1000);
    }
  }

  /** To the end of a game that is playing, or by one move if it is paused, and then to the next scene. */
  next() {
    if (!this.slide) return;
    if (this.step === this.slide.lastStep) this.open(this.index + 1);
    else this.showStep(this.isPaused ? this.step + 1 : this.slide.lastStep);
  }

  back() {
    if (!this.slide) return;
    if (this.isPaused && this.step > 0) this.showStep(this.step - 1);
    else if (this.step > 0 && this.step === this.slide.lastStep) this.showStep(0);
    else this.open(this.index - 1, true);
  }

  skipMatch() {
    this.open(this.scenes.findIndex(({ kind }, index) => index > this.index && kind === "result"));
  }

  /** To the results of the matches on this screen, or from there to the next pairings. */
  skipRound() {
    const next = this.scenes.findIndex(({ kind }, index) => index > this.index && kind === "pairings");
    const last = (next < 0 ? this.scenes.length : next) - 1;
    this.open(this.index < last ? last : next);
  }

  /** @param {Partial<Pick<Presentation, "pace" | "isPaused" | "isAutomatic">>} settings */
  set(settings) {
    Object.assign(this, settings);
    this.resume();
  }

  /** @param {number} steps towards the slowest */
  changePace(steps) {
    this.set({ pace: PACES[PACES.indexOf(this.pace) + steps] ?? this.pace });
  }
}

/**
 * A clicker sends the page keys or the arrows, `.` or `b` from its blank button, and F5 from its start button.
 * @param {Presentation} show
 * @returns {[string[], () => void][]}
 */
function presenterKeys(show) {
  return [
    [["ArrowRight", "ArrowDown", "PageDown", "Enter"], () => show.next()],
    [["ArrowLeft", "ArrowUp", "PageUp", "Backspace"], () => show.back()],
    [[" ", ".", "b"], () => show.set({ isPaused: !show.isPaused })],
    [["+", "="], () => show.changePace(-1)],
    [["-"], () => show.changePace(1)],
    [["a"], () => show.set({ isAutomatic: !show.isAutomatic })],
    [["m"], () => show.skipMatch()],
    [["r"], () => show.skipRound()],
    [["F5"], () => document.documentElement.requestFullscreen()],
  ];
}

/** @param {Presentation} show */
function listenToPresenter(show) {
  const keys = presenterKeys(show);
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isOnControl = event.target instanceof Element && event.target.closest(".presenter");
    const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
    const [, act] = keys.find(([names]) => names.includes(event.key)) ?? [];
    if (!act || isForBrowser || (isOnControl && !event.key.startsWith("Page"))) return;
    event.preventDefault();
    // A key that is held down would run on to the winner.
    if (!event.repeat) act();
  }
  addEventListener("keydown", onKey, { signal: show.signal });
  show.screen.addEventListener("click", () => show.next());
}

/** @param {Presentation} show */
function presenterControls(show) {
  const button = (/** @type {string} */ words, /** @type {() => void} */ onclick) =>
    Object.assign(html("button", {}, words), { onclick });
  const option = (/** @type {number} */ value, /** @type {string} */ words) => html("option", { value }, words);
  const starts = show.knockout.rounds.flatMap(({ name }, round) => {
    const start = show.scenes.findIndex((scene) => scene.round === round);
    return start < 0 ? [] : [option(start, name)];
  });
  const round = html("select", { "aria-label": "Round" }, starts);
  const paces = PACES.map((seconds) => option(seconds, `${seconds} s a move`));
  const pace = html("select", { "aria-label": "Pace" }, paces);
  const automatic = html("input", { type: "checkbox" });
  const pause = button("", () => show.set({ isPaused: !show.isPaused }));
  round.onchange = () => show.open(Number(round.value));
  pace.onchange = () => show.set({ pace: Number(pace.value) });
  automatic.onchange = () => show.set({ isAutomatic: automatic.checked });

  const element = html(
    "div",
    { class: "presenter" },
    [button("Back", () => show.back()), pause, button("Next", () => show.next()), round, pace],
    html("label", {}, automatic, " Go on by itself"),
    html("span", { class: "keys" }, prose(PRESENTER_KEYS)),
  );
  // After a choice with the mouse, the keys and the clicker are the presentation's again.
  let isByMouse = false;
  element.addEventListener("pointerdown", () => (isByMouse = true));
  element.addEventListener("keydown", () => (isByMouse = false));
  for (const type of ["click", "change"]) {
    element.addEventListener(type, ({ target }) => {
      const isChoosing = type === "click" && target instanceof HTMLSelectElement;
      if (isByMouse && !isChoosing && target instanceof HTMLElement) target.blur();
    });
  }

  function update() {
    round.selectedIndex = starts.filter(({ value }) => Number(value) <= show.index).length - 1;
    pace.value = String(show.pace);
    automatic.checked = show.isAutomatic;
    pause.textContent = show.isPaused ? "Play" : "Pause";
  }
  return { element, update };
}

/**
 * @param {Knockout} knockout
 * @param {AbortSignal} signal
 */
function present(knockout, signal) {
  const show = new Presentation(knockout, signal);
  const controls = presenterControls(show);
  const [, scene, pace] = location.hash.split("/").map(Number);
  if (PACES.includes(pace)) show.pace = pace;
  show.onChange = () => {
    controls.update();
    // So that a reload comes back to this scene.
    const address = `#present/${show.index}/${show.pace}`;
    if (location.hash !== address) history.replaceState(history.state, "", address);
  };
  listenToPresenter(show);
  show.open(show.scenes[scene] ? scene : 0);
  return [show.screen, controls.element];
}

/**
 * @param {string[]} _ the scene and the pace, which are read when the knockout is ready
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function presentView(_, signal) {
  const element = html("div", { class: "presentation" });
  let [shown, running] = ["", new AbortController()];
  signal.addEventListener("abort", () => running.abort());
  keepNamesFitted(element, signal);

  /** A served knockout may finish while this waits for it, or be changed by a ruling. */
  function load() {
    const knockout = contents.knockouts.at(-1);
    const state = JSON.stringify(knockout?.champion ? knockout : null);
    if (state === shown) return;
    // The old place in a changed knockout may lie past a result that has not been shown.
    if (shown) history.replaceState(history.state, "", location.hash.replace(/\/\d+/, "/0"));
    shown = state;
    running.abort();
    running = new AbortController();
    if (!knockout?.champion) fill(element, headline(["The knockout can be presented once it is finished"]));
    else if (scenesOf(knockout).length === 0) fill(element, headline(["The knockout has no match to present"]));
    else fill(element, present(knockout, running.signal));
  }

  load();
  return { title: "Knockout", element, onUpdate: ({ isRevised }) => isRevised && load() };
}
