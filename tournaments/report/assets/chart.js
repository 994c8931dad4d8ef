// Move times against the limits, on a logarithmic scale.

import { contents } from "./data.js";
import { duration, html, svg } from "./dom.js";

/** @typedef {{ label: string, times: Times, href?: string, timedOut?: boolean }} Column */

const CHART = { width: 440, height: 230, left: 58, right: 6, top: 22, bottom: 24 };

/** The limits in force, in microseconds, the highest first. */
function timeLimits() {
  const { move_ms, average_ms, total_ms } = contents.clocks;
  return Object.entries({ total: total_ms, move: move_ms, average: average_ms })
    .flatMap(([name, ms]) => (ms === undefined ? [] : [{ name, us: ms * 1e3 }]))
    .sort((a, b) => b.us - a.us);
}

/** @param {Column[]} columns */
function timeScale(columns) {
  const means = columns.filter(({ times }) => times.moves).map(({ times }) => times.total / times.moves);
  const limits = timeLimits().map(({ us }) => us);
  const low = Math.floor(Math.log10(Math.max(1, Math.min(...limits.map((us) => us / 100), ...means))));
  const high = Math.log10(Math.max(...limits, ...columns.map(({ times }) => times.longest)));
  const span = CHART.height - CHART.top - CHART.bottom;
  const y = (/** @type {number} */ us) =>
    CHART.top + ((high - Math.max(low, Math.log10(Math.max(1, us)))) / (high - low)) * span;
  const ticks = Array.from({ length: Math.floor(high) - low + 1 }, (_, index) => 10 ** (low + index));
  return { y, ticks };
}

/**
 * @param {number} y
 * @param {string} className
 */
function ruleAt(y, className) {
  return svg("path", { class: className, d: `M${CHART.left} ${y}H${CHART.width - CHART.right}` });
}

/**
 * A dot for the mean, and a stem up to the longest.
 * @param {Column} column
 * @param {{ x: number, y: (us: number) => number, radius: number }} place
 */
function timeMarker({ label, times, href, timedOut }, { x, y, radius }) {
  const mean = times.total / times.moves;
  const figures = times.moves ? `mean ${duration(mean)}, longest ${duration(times.longest)}` : "no moves";
  const top = y((contents.clocks.move_ms ?? contents.clocks.total_ms ?? 0) * 1e3);
  return svg(
    href ? "a" : "g",
    { href, tabindex: href && -1 },
    svg("title", {}, `${label}: ${figures}${timedOut ? ", and then out of time" : ""}`),
    times.moves > 0 && [
      svg("path", { class: "stem", d: `M${x} ${y(mean)}V${y(times.longest)}m${-radius} 0h${2 * radius}` }),
      svg("circle", { cx: x, cy: y(mean), r: radius }),
    ],
    timedOut && svg("path", { class: "timed-out", d: `M${x - 4} ${top - 4}l8 8m0-8-8 8` }),
  );
}

/**
 * @param {string} title
 * @param {Column[]} columns
 */
export function timeChart(title, columns) {
  const { y, ticks } = timeScale(columns);
  const step = (CHART.width - CHART.left - CHART.right) / columns.length;
  const radius = Math.max(1.2, Math.min(4, step / 3));
  const x = (/** @type {number} */ index) => CHART.left + (index + 0.5) * step;
  const every = Math.ceil(columns.length / 12);
  const limit = (/** @type {string} */ name, /** @type {number} */ us, /** @type {number} */ shift) => [
    ruleAt(y(us), `limit ${name}`),
    svg(
      "text",
      { class: "limit-name", x: CHART.width - CHART.right, y: y(us) + shift },
      `${name} limit, ${duration(us)}`,
    ),
  ];
  const chart = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": title },
    ticks.flatMap((us) => [ruleAt(y(us), "tick"), svg("text", { x: CHART.left - 8, y: y(us) + 4 }, duration(us))]),
    columns.map(
      (_, index) => index % every === 0 && svg("text", { class: "axis", x: x(index), y: CHART.height - 6 }, index + 1),
    ),
    // The lowest of several limits is named below its line, away from the others.
    timeLimits().flatMap(({ name, us }, index, all) => limit(name, us, index > 0 && index === all.length - 1 ? 14 : -8)),
    columns.map((column, index) => timeMarker(column, { x: x(index), y, radius })),
  );
  return html("figure", { class: "panel" }, html("h3", {}, title), chart);
}
