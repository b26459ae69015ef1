// The Data panel: which points to start from, and which two of their features to show.

import { ask } from "./ask.js";
import { $, choice, html, mark, say, svg } from "./draw.js";
import { change, onChange, state } from "./state.js";
import { loadEditedPoints, localStore, saveEditedPoints } from "./storage.js";

const PADDING = 0.08; // of the points' range, on each side of the map
const SPARE_CLASSES = ["A", "B", "C"]; // to draw with, where there are no real ones
const BLANK = { name: "Draw", features: ["x", "y"], first: { classes: [], rows: [] } };

// A source is { name, features, notes, first }, as `offer` in datasets.py makes it.
export const sources = [];
const visited = new WeakMap(); // for each source, by pair of features, the map as it was left
let wanted = null; // the pair of features that was last asked for

export const isOwn = () => state.data.source.name === "Yours";

export function setUpData(datasets) {
  const editedLinkSource = localStore.get("link-source");
  sources.push(...datasets, BLANK, ...(editedLinkSource ? [editedLinkSource] : []));
  onChange((changes) => changes.points && !changes.data && saveEdits(state));
  showSources();
  $("#datasets").onchange = ({ target }) => choose(sources[target.value]);
  $("#reset").onclick = () => change({ points: pointsOf(state.data.sample, state.data.classes) });
  $("#features").onchange = () => choose(state.data.source, chosenFeatures());
}

/** Store the user's edits. Those of a link's points need that link's source too. */
function saveEdits({ data, points }) {
  const isEdited = saveEditedPoints(data, points, pointsOf(data.sample, data.classes));
  if (data.source.name === "Link") localStore.set("link-source", isEdited ? data.source : null);
}

function choose(source, features) {
  load(source, features).catch((error) => {
    say(error.message);
    showData();
  });
}

/** Offer one more source, in place of any of the same name. */
export function addSource(source) {
  sources.splice(0, Infinity, source, ...sources.filter(({ name }) => name !== source.name));
  showSources();
}

/** The two features in the menus. Choosing the other menu's feature swaps them. */
function chosenFeatures() {
  const [across, up] = [$("#across").value, $("#up").value];
  return across === up ? state.data.features.toReversed() : [across, up];
}

/**
 * Show two features of a source, as the user last left them. The model's settings stay, unless
 * `adjust`, which is given the scene, returns changes to it.
 */
export async function load(source, features = source.features.slice(0, 2), adjust = () => ({})) {
  wanted = features;
  $("#data").ariaBusy = true;
  try {
    if (state.data) remember(state);
    const known = visited.get(source)?.get(JSON.stringify(features));
    const scene = known ?? (await fresh(source, features));
    if (wanted !== features) return;
    const stakes = source === state.data?.source ? {} : freshStakes(scene.data);
    change({ ...stakes, ...scene, ...adjust(scene) });
    showData();
  } finally {
    if (wanted === features) $("#data").ariaBusy = false;
  }
}

function remember({ data, points, probe }) {
  const pairs = visited.get(data.source) ?? new Map();
  visited.set(data.source, pairs.set(JSON.stringify(data.features), { data, points, probe }));
}

/** Python samples each pair of features apart, since other rows may be missing from each. */
async function fresh(source, features) {
  const isFirst = features.every((name, j) => name === source.features[j]);
  const request = JSON.stringify({ name: source.name, features });
  const sample = isFirst ? source.first : await ask("sample", request);
  const spare = sample.classes.every((name) => SPARE_CLASSES.includes(name));
  const classes = spare ? SPARE_CLASSES : sample.classes;
  const points = pointsOf(sample, classes);
  const ranges = rangesOf(points);
  const probe = ranges.map(([low, high]) => tidy(low + 0.5 * (high - low), [low, high]));
  const data = { source, sample, features, classes, ranges };
  return { data, points: loadEditedPoints(data, points) ?? points, probe };
}

function freshStakes({ source, classes }) {
  return {
    tool: source === BLANK ? 0 : "probe",
    priors: "empirical",
    losses: classes.map(() => 1),
  };
}

/** A sample's rows as points. A group is known by a number, so no link gives its name away. */
export function pointsOf({ rows, groups }, classes) {
  return rows.map(([x, y, label], i) => {
    const group = groups?.[i] == null ? i : groups.indexOf(groups[i]);
    return { at: [x, y], c: classes.indexOf(label), group };
  });
}

function rangesOf(points) {
  return [0, 1].map((j) => {
    const values = points.length ? points.map((point) => point.at[j]) : [0, 10];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = PADDING * (high - low || Math.abs(low) || 1);
    return [low - margin, high + margin];
  });
}

export const inside = (value, [low, high]) => Math.min(Math.max(value, low), high);

/** A value kept inside a range, and rounded to about a pixel of it. */
export function tidy(value, [low, high]) {
  const power = Math.floor(Math.log10((high - low) / 250));
  return Number(`${Math.round(inside(value, [low, high]) / 10 ** power)}e${power}`);
}

function showSources() {
  const choices = sources.map((source, i) => choice("data", i, thumbnail(source), source.name));
  $("#datasets").replaceChildren(...choices);
}

function thumbnail(source) {
  const points = pointsOf(source.first, source.first.classes);
  const ranges = rangesOf(points);
  const dots = points.map(({ at, c }) => {
    const [x, y] = ranges.map(([low, high], j) => (100 * (at[j] - low)) / (high - low));
    return mark(c, x, 100 - y, 3);
  });
  const plus = svg("path", { class: "plus", d: "M32 50h36M50 32v36" });
  const content = source === BLANK ? [plus] : dots;
  return svg("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, ...content);
}

function showData() {
  const { source, sample, features } = state.data;
  $(`[name=data][value="${sources.indexOf(source)}"]`).checked = true;
  $("#features").hidden = source.features.length === 2 && !isOwn();
  [$("#across"), $("#up")].forEach((menu, j) => {
    menu.replaceChildren(...source.features.map((value) => html("option", { value }, value)));
    menu.value = features[j];
  });
  $("#data-note").textContent = omissions(sample).join(" ");
  const notes = isOwn() ? source.notes : [];
  $("#notes").hidden = notes.length === 0;
  $("#notes ul").replaceChildren(...notes.map((note) => html("li", {}, note)));
}

/** What the map leaves out of a table. */
function omissions({ rows, classes, usable, incomplete, all_classes }) {
  const count = (number) => number.toLocaleString("en");
  return [
    usable > rows.length && `A sample of ${rows.length} of ${count(usable)} rows.`,
    all_classes > classes.length &&
      `Only the ${classes.length} commonest of ${count(all_classes)} classes.`,
    incomplete > 0 && `Excluded for a missing value: ${count(incomplete)}.`,
  ].filter(Boolean);
}
