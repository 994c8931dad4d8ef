// On a projector a name has a row of fixed height, and is never cut short.

/**
 * Makes a name's type smaller until the whole name fits in its row.
 * @param {HTMLElement} name
 */
function shrinkToFit(name) {
  const room = name.parentElement?.clientHeight ?? 0;
  name.style.fontSize = "";
  for (let size = 90; name.offsetHeight > room && size >= 30; size -= 10) name.style.fontSize = `${size}%`;
}

/** @param {Element} parent */
export function fitNames(parent) {
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(".name")]).forEach(shrinkToFit);
}

/**
 * Fits the names in an element whenever they are drawn, or its size changes.
 * @param {Element} element
 * @param {AbortSignal} signal
 */
export function keepNamesFitted(element, signal) {
  const resizes = new ResizeObserver(() => fitNames(element));
  const redraws = new MutationObserver((changes) => {
    for (const target of new Set(changes.map((change) => change.target))) {
      if (target instanceof HTMLElement) fitNames(target);
    }
  });
  resizes.observe(element);
  redraws.observe(element, { childList: true, subtree: true });
  signal.addEventListener("abort", () => [resizes, redraws].forEach((observer) => observer.disconnect()));
}
