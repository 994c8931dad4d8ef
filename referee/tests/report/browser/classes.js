// Whole classes, with names that are long, alike or written from right to left. Most results are entered by hand.

import { Tournament, builtin, once } from "./referee.js";

export const HARD_NAMES = [
  "Maximiliana Featherstonehaugh-Cholmondeley (section 1)",
  "Maximiliana Featherstonehaugh-Cholmondeley (section 2)",
  "featherstonehaughcholmondeleymaximiliana_4711",
  "عبد الرحمن بن محمد بن خلدون الحضرمي",
  "אביגיל בת-שבע רוזנבלום",
  "欧阳明月・司马光耀",
];

/** The hard names play each other. Everyone else is `manual`. */
function classOf(size, settings) {
  const names = Array.from({ length: size }, (_, index) => HARD_NAMES[index] ?? `student-${index}`);
  const group = (index) => (settings.includes("groups") && index < 2 ? `\ngroup = "1"` : "");
  const engines = names.map((name, index) => [
    name,
    index < HARD_NAMES.length ? builtin("random") + group(index) : "manual = true",
  ]);
  const tournament = new Tournament(`game = "konane"\nboard = 4\n${settings}`, Object.fromEntries(engines)).run();
  const decide = ({ id, first, second }) =>
    id < "4" ? "draw" : names.indexOf(first) < names.indexOf(second) ? "first" : "second";
  return tournament.record(decide);
}

export const classOf24 = once(() => classOf(24, ""));
export const classOf60 = once(() => classOf(60, ""));
export const groupsOf4 = once(() => classOf(60, `[[stage]]\nformat = "groups"\nsize = 4`));
export const tenOpponents = once(() => classOf(24, "[[stage]]\nopponents = 10"));
