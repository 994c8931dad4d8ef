// Building elements and wording figures. Text only ever enters the page as text nodes.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  populate(element, {}, children);
}

/**
 * A sentence, with what stands between backquotes as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
}

/** @param {Side} side */
export function stone(side) {
  const label = side ? "Second" : "First";
  const attributes = { class: "stone", viewBox: "-40 -40 80 80", role: "img", "aria-label": label };
  return svg("svg", attributes, svg("use", { href: `#piece-${side + 1}` }));
}

/**
 * A student's name, which may be written from right to left.
 * @param {string} name
 * @param {string} [href]
 */
export function nameOf(name, href) {
  return html(href ? "a" : "span", { class: "name", dir: "auto", href }, name);
}

/** @param {number} us */
export function duration(us, digits = 3) {
  const [amount, unit] = us > 0 && us < 100 ? [us, "µs"] : us < 999_500 ? [us / 1e3, "ms"] : [us / 1e6, "s"];
  return `${Number(amount.toPrecision(amount < 1 ? digits - 1 : digits))}\u00a0${unit}`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
