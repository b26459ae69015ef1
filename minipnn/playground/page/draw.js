// Small tools for drawing. Text only ever enters the page as text, never as HTML.

export const $ = (selector) => document.querySelector(selector);

/** The size of the page's text, in pixels. Drawings grow with it. */
export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A path through [x, y] pairs. */
export const through = (pairs) => pairs.map((pair, i) => (i ? "L" : "M") + pair).join("");

// Each class has a shape as well as a colour, so that nothing rests on colour alone.
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0", // circle
  "M0-1.3L1.25.9H-1.25Z", // triangle
  "M-.9-.9H.9V.9H-.9Z", // square
  "M0-1.3L1.3 0L0 1.3L-1.3 0Z", // diamond
  "M0 1.3L1.25-.9H-1.25Z", // triangle, upside down
  "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z", // plus
  "M0-1.4L.4-.5L1.35-.45L.65.25L.85 1.2L0 .7L-.85 1.2L-.65.25L-1.35-.45L-.4-.5Z", // star
  "M-1.1-1H1.1L.35 0L1.1 1H-1.1L-.35 0Z", // hourglass
];

/** The mark of class number c, centred on x, y. */
export function mark(c, x, y, radius, attributes = {}) {
  const transform = `translate(${x} ${y}) scale(${radius})`;
  return svg("path", { d: SHAPES[c], class: `mark class-${c}`, transform, ...attributes });
}

/** A class's mark and name, to stand in a line of text. */
export function badge(c, name) {
  const icon = svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": true }, mark(c, 0, 0, 5));
  return html("span", { class: "badge", title: name }, icon, html("bdi", {}, name));
}

/** One of a group of radio buttons. */
export function choice(name, value, ...content) {
  return html("label", {}, html("input", { type: "radio", name, value }), ...content);
}

/** Put text on the clipboard. Returns whether the browser allowed it. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Show a notice until the user's next click or key. */
export function say(words) {
  $("#notice").textContent = words;
}

for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => say(""), { capture: true }); // first, so the event may cause a notice
}

/** A logarithm from Python. JSON has no −∞, so log 0 comes as null. */
export const known = (log) => log ?? -Infinity;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** A number to a few significant digits, with an exponent only if it is very large or small. */
export function brief(number, digits = 3) {
  const size = Math.abs(number);
  const plain = size === 0 || (size >= 1e-4 && size < 1e7);
  const rounded = Number(number.toPrecision(digits));
  const text = plain ? `${rounded}` : rounded.toExponential();
  return text.replaceAll("-", "−");
}

/** `count` even steps from low to high. */
export function steps([low, high], count) {
  return Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
}
