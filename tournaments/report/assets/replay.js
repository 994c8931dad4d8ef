// A game's board, clocks and list of moves, and the controls that step through them.

import { makeBoard } from "./board.js";
import { SIDES } from "./card.js";
import { contents } from "./data.js";
import { duration, fill, html, nameOf, stone, svg } from "./dom.js";
import { framesOf } from "./frames.js";

const AUTOPLAY_MS = 700;
const ICONS = {
  Start: "M5 5h2v14H5zM19 5v14L8 12z",
  Back: "M16 5v14L6 12z",
  Play: "M8 4.5v15L20 12z",
  Pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  Forward: "M8 5v14l10-7z",
  End: "M17 5h2v14h-2zM5 5v14l11-7z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICONS} name
 */
function setIcon(button, name) {
  button.ariaLabel = button.title = name;
  fill(button, svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] })));
  return button;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {() => void} act
 */
function control(name, act) {
  const button = html("button", { type: "button", class: name.toLowerCase() });
  button.addEventListener("click", act);
  return setIcon(button, name);
}

/**
 * A time against its limit, with as many digits as it takes to tell them apart.
 * @param {number} us
 * @param {number} limit
 */
function againstLimit(us, limit) {
  const digits = [3, 4, 5, 6, 7, 8].find((enough) => duration(us, enough) !== duration(limit, enough));
  return [html("b", {}, duration(us, digits)), us > limit ? ", over " : " of ", duration(limit, digits)];
}

/**
 * @param {string} name
 * @param {number | null} us
 * @param {number} limitMs
 */
function gauge(name, us, limitMs, isUnanswered = false) {
  const limit = limitMs * 1e3;
  const share = (us ?? 0) / limit;
  const figure =
    us === null || (isUnanswered && share >= 1)
      ? [html("b", {}, us === null ? "–" : "no reply"), us === null ? " of " : " within ", duration(limit)]
      : againstLimit(us, limit);
  return html(
    "div",
    { class: share >= 1 ? "gauge over" : "gauge" },
    html("span", {}, name),
    html("span", {}, figure),
    html("i", { style: `--share:${Math.min(100, share * 100).toFixed(1)}%` }),
  );
}

/**
 * @param {Game} game
 * @param {Frame} frame
 * @param {Side} side
 */
function clockFace(game, frame, side) {
  const { moves, total, last, isUnanswered, lastIsMove } = frame.clocks[side];
  const { move_ms, average_ms, total_ms, increment_ms = 0 } = contents.clocks;
  // The increment for the last move came after it, and did not pay for it.
  const [spent, increments] = lastIsMove ? [total, moves - 1] : [total + (last ?? 0), moves];
  return html(
    "div",
    { class: frame.turn?.side === side ? "clock panel moved" : "clock panel" },
    html("h3", { class: "player" }, stone(side), nameOf(game.players[side].name)),
    total_ms !== undefined && gauge("Total", spent, total_ms + increments * increment_ms, isUnanswered),
    move_ms !== undefined && gauge("Last move", last, move_ms, isUnanswered),
    average_ms !== undefined && gauge("Average", moves ? total / moves : null, average_ms),
  );
}

/** @param {Turn} turn */
function describeTime({ kind, us, cpuUs }) {
  return kind === "opening" ? "" : ` in ${duration(us)}, with ${duration(cpuUs)} of CPU`;
}

/**
 * @param {Game} game
 * @param {Frame} frame
 */
function describeTurn(game, { turn }) {
  if (!turn) return "The start";
  const what = `${game.players[turn.side].name}: ${turn.said}${turn.kind === "legal" || turn.kind === "no move" ? "" : `, ${turn.kind},`}`;
  return `${turn.number ? `Move ${turn.number}, ` : ""}${what}${describeTime(turn)}`.replace(/,$/, "");
}

/**
 * @param {Turn} turn
 * @param {number} index
 * @param {boolean} isTurningPoint
 */
function moveButton({ side, kind, number, said, us }, index, isTurningPoint) {
  const note = kind === "legal" ? duration(us) : kind;
  const attributes = { type: "button", class: kind.replaceAll(" ", "-"), "data-index": index, tabindex: -1 };
  const button = html("button", attributes, html("small", {}, number), html("b", {}, said), html("small", {}, note));
  button.classList.toggle("turning-point", isTurningPoint);
  return html("li", { style: `grid-column:${side + 1}` }, button);
}

export class Replay {
  #board = makeBoard();
  #slider = html("input", { type: "range", min: 0, "aria-label": "Position in the game" });
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #play = control("Play", () => this.#toggle());
  #overlay = svg("g");
  /** @type {(index: number) => void} */
  #onShow = () => {};
  #frames;
  #game;
  #index = 0;
  #timer = 0;

  clocks = html("div", { class: "clocks" });
  moves = html("ol", { class: "moves panel", "aria-label": "Moves" });
  stage = html(
    "div",
    { class: "stage" },
    this.#board.element,
    html(
      "div",
      { class: "controls" },
      control("Start", () => this.seek(0)),
      control("Back", () => this.seek(this.#index - 1)),
      this.#play,
      control("Forward", () => this.seek(this.#index + 1)),
      control("End", () => this.seek(Infinity)),
      this.#slider,
    ),
    this.#caption,
  );

  /**
   * @param {Game} game
   * @param {number} index
   * @param {AbortSignal} signal
   */
  constructor(game, index, signal) {
    this.#game = game;
    this.#frames = framesOf(game);
    this.#board.element.append(this.#overlay);
    this.#listMoves();
    this.#show(index);
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.moves.addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) this.seek(Number(button.dataset.index));
    });
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    signal.addEventListener("abort", () => clearInterval(this.#timer));
  }

  /**
   * Takes a newer state of a game in play. A viewer who is at its end stays at its end.
   * @param {Game} game
   */
  update(game) {
    const wasAtEnd = this.#index === this.#frames.length - 1;
    this.#game = game;
    this.#frames = framesOf(game);
    this.#listMoves();
    this.#show(wasAtEnd ? Infinity : this.#index);
  }

  /**
   * Sets the one listener that is told of each position shown, starting with this one.
   * @param {(index: number) => void} listener
   */
  onShow(listener) {
    (this.#onShow = listener)(this.#index);
  }

  /**
   * Goes to a position, and shows something else on the board until the reader moves on.
   * @param {number} index
   * @param {{ frame: Frame, caption: string, marks: (SVGElement | null)[] }} aside
   */
  showAside(index, { frame, caption, marks }) {
    this.seek(index);
    this.#board.draw(frame);
    fill(this.#overlay, marks);
    this.#caption.textContent = caption;
    this.stage.classList.add("aside");
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  #listMoves() {
    const turningPoint = this.#game.analysis?.statements.find(({ isTurningPoint }) => isTurningPoint)?.number;
    fill(
      this.moves,
      this.#frames.map(({ turn }, index) => turn && moveButton(turn, index, index === turningPoint)),
    );
    this.#slider.max = String(this.#frames.length - 1);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const index = Math.max(0, Math.min(this.#frames.length - 1, wanted));
    const frame = this.#frames[index];
    this.#board.draw(frame, index === this.#index + 1);
    fill(this.#overlay);
    this.stage.classList.remove("aside");
    this.#index = this.#slider.valueAsNumber = index;
    this.#onShow(index);
    this.#caption.textContent = this.#slider.ariaValueText = describeTurn(this.#game, frame);
    fill(
      this.clocks,
      SIDES.map((side) => clockFace(this.#game, frame, side)),
    );
    this.moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.moves.querySelectorAll("button")[index - 1];
    current?.setAttribute("aria-current", "step");
    requestAnimationFrame(() => (this.moves.scrollTop = (current?.offsetTop ?? 0) - this.moves.clientHeight / 2));
  }

  /**
   * Goes where the reader asks, and keeps the place in the address so that it can be shared.
   * @param {number} wanted
   */
  seek(wanted) {
    this.#stop();
    this.#show(wanted);
    history.replaceState(history.state, "", `#game/${this.#game.id}/${this.#index}`);
  }

  #toggle() {
    if (this.#timer) return this.#stop();
    const advance = () => (this.#index < this.#frames.length - 1 ? this.#show(this.#index + 1) : this.#stop());
    this.#show(this.#index === this.#frames.length - 1 ? 0 : this.#index + 1);
    this.#timer = setInterval(advance, AUTOPLAY_MS);
    setIcon(this.#play, "Pause");
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
    setIcon(this.#play, "Play");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isOn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.matches(selector);
    if (event.altKey || event.ctrlKey || event.metaKey || isOn("pre")) return;
    if (event.key === " " && isOn(".analysis *")) return;
    const wanted = { ArrowLeft: this.#index - 1, ArrowRight: this.#index + 1, Home: 0, End: Infinity }[event.key];
    if (wanted !== undefined) this.seek(wanted);
    else if (event.key === " ") this.#toggle();
    else return;
    event.preventDefault();
  }
}
