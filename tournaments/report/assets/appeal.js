// What only a student's own file shows: the grade, the instructor's rulings and the staff's programs.

import { contents } from "./data.js";
import { html } from "./dom.js";

const appeal = () => (contents.source.kind === "bundle" ? contents.source.appeal : null);

export function gradePanel() {
  const grade = appeal()?.grade;
  if (!grade) return null;
  const title = `${grade.provisional ? "Your grade so far" : "Your grade"}: ${grade.points} of ${grade.outOf}`;
  return html("section", { id: "grade" }, html("h2", {}, title), html("p", { class: "panel" }, grade.explanation));
}

export function rulingsPanel() {
  const items = (appeal()?.rulings ?? []).map(({ id, sentence }) =>
    html("li", {}, sentence, " ", html("a", { class: "id", href: `#game/${id}` }, id)),
  );
  const title = html("h2", {}, "Rulings on your games");
  return items.length > 0 && html("section", { id: "rulings" }, title, html("ul", { class: "concern" }, items));
}

/** @param {string} opponent */
export function staffTag(opponent) {
  const staff = appeal()?.staff.find(({ alias }) => alias === opponent);
  return staff && [" ", html("span", { class: "tag staff" }, staff.name ? `staff: ${staff.name}` : "staff")];
}
