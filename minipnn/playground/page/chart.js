// Axes, for the map and the smaller charts alike.

import { brief, rem, svg } from "./draw.js";

const MARGIN = { left: 3.3, right: 0.6, top: 0.5, bottom: 2.5 }; // in rem

/** Up to about `most` round numbers in a range, as [value, text] pairs. */
export function roundTicks([low, high], most = 7) {
  const least = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const values = Array.from({ length: most + 1 }, (_, i) => (Math.ceil(low / step) + i) * step);
  return values.filter((value) => value <= high).map((value) => [value, tickText(value)]);
}

function tickText(value) {
  const large = Math.abs(value) >= 1e4 && Math.abs(value) < 1e15;
  const compact = { notation: "compact", maximumSignificantDigits: 10 };
  return large ? value.toLocaleString("en", compact) : brief(value, 10);
}

/** The straight-line function that takes the range [a, b] to [c, d]. */
const scale =
  ([a, b], [c, d]) =>
  (value) =>
    c + ((value - a) / (b - a)) * (d - c);

/**
 * Empty an <svg> and draw two axes in it, each given as { range, ticks, title }.
 * Returns the plot's box in pixels, functions from values to pixels, and `valuesAt` to go back.
 */
export function chart(element, across, up, margins = {}) {
  const [unit, margin] = [rem(), { ...MARGIN, ...margins }];
  const [left, top] = [margin.left * unit, margin.top * unit];
  const right = Math.max(element.clientWidth - margin.right * unit, left + 1);
  const bottom = Math.max(element.clientHeight - margin.bottom * unit, top + 1);
  const [x, y] = [scale(across.range, [left, right]), scale(up.range, [bottom, top])];
  const text = (kind, at, words = "") => svg("text", { class: kind, transform: at }, words);
  element.replaceChildren(
    ...across.ticks.map(([value, words]) => {
      return text("tick", `translate(${x(value)} ${bottom + 0.75 * unit})`, words);
    }),
    ...up.ticks.flatMap(([value, words]) => [
      svg("path", { class: "rule", d: `M${left} ${y(value)}H${right}` }),
      text("tick end", `translate(${left - 0.4 * unit} ${y(value)})`, words),
    ]),
    text("title", `translate(${(left + right) / 2} ${bottom + 1.85 * unit})`, across.title),
    text("title", `translate(${0.5 * unit} ${(top + bottom) / 2}) rotate(-90)`, up.title),
  );
  const valuesAt = (px, py) => [
    scale([left, right], across.range)(px),
    scale([bottom, top], up.range)(py),
  ];
  return { x, y, valuesAt, left, right, top, bottom, width: right - left, height: bottom - top };
}
