// Renders the sections of an explanation. Every number is a string that `explain` formatted.

import { badge, html, known, svg } from "./draw.js";
import { classNumber } from "./state.js";

const NEURON_GRID = { columns: 25, rows: 4 }; // for one class; with more neurons, each is smaller
const TIE_TOLERANCE = 1e-6; // posteriors that are closer than this differ only by rounding

const renderLabel = (label) => badge(classNumber(label), label);

/** Return a list item with a section's title, table and notes, and a `figure` after the title. */
export function renderSection([title, rows, alignment, notes], figure) {
  return html(
    "li",
    {},
    html("h3", {}, title),
    figure ?? "",
    rows.length ? renderTable(title, rows, alignment) : "",
    ...notes.map((note) => html("p", {}, note)),
  );
}

function renderTable(title, rows, alignment) {
  const [header, ...body] = rows.map((row, rowIndex) => {
    const cells = row.map((text, columnIndex) => {
      const isLeftAligned = (alignment[columnIndex] ?? alignment.at(-1)) === "<";
      // A number in another cell may equal a class label, as with the classes "0" and "1".
      const mayBeLabel = columnIndex ? !rowIndex || row[0] === "class" : rows[0][0] === "class";
      return html(
        rowIndex && columnIndex ? "td" : "th",
        { class: isLeftAligned ? "left" : "right" },
        mayBeLabel && classNumber(text) >= 0 ? renderLabel(text) : html("bdi", {}, text),
      );
    });
    return html("tr", {}, ...cells);
  });
  const table = html("table", {}, html("thead", {}, header), html("tbody", {}, ...body));
  // The tabindex lets a keyboard scroll a table that is wider than the panel.
  return html("div", { class: "table", tabindex: 0, role: "group", "aria-label": title }, table);
}

/** Return a figure with one line for each of `labels`, drawn by `renderLine(label, index)`. */
function renderFigure(caption, labels, renderLine) {
  const lines = labels.flatMap((label, index) => [renderLabel(label), renderLine(label, index)]);
  return html("figure", {}, ...lines, html("figcaption", {}, caption));
}

/** Return a figure with one bar for each class. `fractions` are the bars' lengths, from 0 to 1. */
export function renderBars(caption, labels, fractions) {
  return renderFigure(caption, labels, (label, index) => {
    const fill = html("div", { class: `class-${classNumber(label)}` });
    fill.style.width = `${100 * fractions[index]}%`;
    return html("div", { class: "bar" }, fill);
  });
}

/** Return bars for a PNN's class-conditional densities, or null if none is positive. */
export function renderDensityBars(labels, logDensities) {
  const maximum = Math.max(...logDensities.map(known));
  if (maximum === -Infinity) return null;
  const fractions = logDensities.map((logDensity) => Math.exp(known(logDensity) - maximum));
  return renderBars("Class-conditional density", labels, fractions);
}

/** Return a figure with one dot for each neuron, whose opacity is its relative kernel value. */
export function renderNeurons(labels, neurons) {
  return renderFigure(`${neurons.length} neurons, shaded by K(u)`, labels, (label) => {
    const classNeurons = neurons.filter((neuron) => neuron.label === label);
    const fillRatio = Math.max(1, classNeurons.length / (NEURON_GRID.columns * NEURON_GRID.rows));
    const columnCount = Math.ceil(NEURON_GRID.columns * Math.sqrt(fillRatio));
    const circles = classNeurons.flatMap(({ vote: opacity }, index) => {
      const [column, row] = [index % columnCount, Math.floor(index / columnCount)];
      const circle = { cx: column + 0.5, cy: row + 0.5, r: 0.43 };
      return [svg("circle", circle), svg("circle", { ...circle, class: "lit", opacity })];
    });
    const viewBox = `0 0 ${columnCount} ${Math.ceil(classNeurons.length / columnCount)}`;
    const className = `neurons class-${classNumber(label)}`;
    return svg("svg", { viewBox, class: className, "aria-hidden": true }, ...circles);
  });
}

/** Return the posteriors as printed: a column of a PNN's output layer, or else a table's row. */
function getPosteriorTexts(sections, model) {
  const tables = sections.map(([, rows]) => rows);
  if (model !== "pnn") return tables.flat().findLast(([name]) => name === "posterior").slice(1);
  const [header, ...body] = tables[3];
  return body.map((row) => row[header.indexOf("posterior")]);
}

/** Return the prediction as a sentence, with its cause if that is not the highest posterior. */
export function renderDecision({ sections, label, classes, posteriors, reached }, model) {
  const [index, maximum] = [classes.indexOf(label), Math.max(...posteriors)];
  const posteriorText = getPosteriorTexts(sections, model)[index];
  const parts = ["Predicted: ", renderLabel(label), `, posterior ${posteriorText}. `];
  if (maximum - posteriors[index] > TIE_TOLERANCE) {
    const likeliestLabel = classes[posteriors.indexOf(maximum)];
    parts.push(html("small", {}, `Its loss decided: ${likeliestLabel} is more probable. `));
  }
  if (!reached) {
    const scope = model === "blend" ? " for the PNN" : "";
    parts.push(html("small", {}, `Every K(u) is 0, so the nearest pattern decided${scope}.`));
  }
  return html("p", { class: `decision class-${classNumber(label)}` }, ...parts);
}
