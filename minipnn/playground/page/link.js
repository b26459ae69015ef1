// The scene in the address, after the #, which a browser sends to no server.
//
// A link may come from anyone. So it holds only numbers and names, and each is checked here.

import { isInstalled, NEURONS } from "./controls.js";
import { addSource, inside, isOwn, load, pointsOf, sources } from "./data.js";
import { $, copy, say } from "./draw.js";
import { LOSSES } from "./stakes.js";
import { MAX_CLASSES, MAX_POINTS, onChange, state } from "./state.js";
import { arePointsEqual, isReload, loadEditedPoints, sessionStore } from "./storage.js";

const MODELS = ["pnn", "naive-bayes", "blend"];
const NORMS = ["1", "2", "inf"];
const LARGEST = 1e100; // so that a square stays finite
const PAUSE = 300; // milliseconds after a change: browsers limit how often the address may be set

export function setUpLink() {
  let timer;
  onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", fragment(false)), PAUSE);
  });
  onhashchange = ({ newURL }) => follow(new URL(newURL));
  $("#link").onclick = async () => {
    const link = new URL(fragment(true), location).href;
    if (!(await copy(link))) return prompt("Copy this link:", link);
    const own = isOwn() ? ` It holds the ${state.points.length} points of your table.` : "";
    const kernel = state.typed ? " It holds no code, so your own kernel is not in it." : "";
    say(`The link to this scene is copied.${own}${kernel}`);
  };
  // The address lags by PAUSE, so a reload uses the scene as it was when the page was unloaded.
  onpagehide = () => state.data && sessionStore.set("fragment", fragment(false));
  return follow({ hash: (isReload && sessionStore.get("fragment")) || location.hash });
}

/** The scene as text. The user's own rows stay out of the browser's history: see `withOwnRows`. */
function fragment(withOwnRows) {
  const { data, points, probe, axis, model, kernel, norm, sigma, neurons, priors, losses } = state;
  const link = new URLSearchParams({ v: 2, data: data.source.name });
  const whole = data.source.name === "Link" || (isOwn() && withOwnRows);
  if (whole) link.set("data", "Link");
  for (const name of data.features) link.append("feature", name);
  const settings = { model, sigma, norm, priors, losses, probe, axis };
  for (const [key, value] of Object.entries(settings)) link.set(key, value);
  if (!state.typed) link.set("kernel", kernel);
  if (neurons) link.set("neurons", neurons);
  const edited = JSON.stringify(points) !== JSON.stringify(pointsOf(data.sample, data.classes));
  if (whole) for (const name of data.classes) link.append("class", name);
  if (whole || (edited && !isOwn())) {
    link.set(
      "points",
      points.flatMap(({ at, c }) => [...at, c]),
    );
    if (data.sample.groups)
      link.set(
        "groups",
        points.map(({ group }) => group),
      );
    if (whole && data.sample.positions) link.set("blocks", 1);
  }
  link.set("end", 1); // a link that has "v" but not this was truncated
  return `#${link.toString().replaceAll("%2C", ",")}`;
}

/** Show the scene in an address or, if that cannot be done, say why and show the first data. */
async function follow({ hash }) {
  const link = new URLSearchParams(hash.slice(1));
  const defaultSource = sources.find(({ name }) => name !== "Link");
  try {
    if (link.has("v") && link.get("end") !== "1") throw new Error("It is truncated. Copy all of it.");
    const name = link.get("data") ?? defaultSource.name;
    const source = name === "Link" ? carried(link) : sources.find((each) => each.name === name);
    if (!source) throw new Error(`The table “${name}” is not in it. Open that table first.`);
    const features = link.has("feature") ? link.getAll("feature") : source.features.slice(0, 2);
    need(
      features.length === 2 &&
        features[0] !== features[1] &&
        features.every((each) => source.features.includes(each)),
      "feature",
    );
    await openScene(link, source, features);
  } catch (error) {
    say(`This link cannot be opened. ${error.message}`);
    await load(defaultSource);
  }
}

/** Load the scene in `link`. If its points would replace the user's edits, open them as "Link". */
async function openScene(link, source, features) {
  let linkSource = null;
  await load(source, features, ({ data }) => {
    const changes = settingsOf(link, data);
    if (source.name === "Link") addSource(source); // only now is the whole link known to be valid
    const editedPoints = loadEditedPoints(data, pointsOf(data.sample, data.classes));
    if (!editedPoints || arePointsEqual(editedPoints, changes.points)) return changes;
    if (source.name === "Link") {
      say("Your edits to this link's points are restored. Reset shows the original points.");
    } else if (link.has("data") && source.name !== "Yours") {
      const { classes, sample } = data;
      linkSource = createLinkSource(features, classes, changes.points, sample);
      say(`The link's points are under Link. Your own are still under ${source.name}.`);
    }
    return { ...changes, points: editedPoints };
  });
  if (linkSource) await openScene(link, linkSource, features);
}

function need(holds, key) {
  if (!holds) throw new Error(`Its “${key}” is damaged, or cut short.`);
}

/** The numbers under a key, which must pass the test. */
function numbers(link, key, test) {
  const text = link.get(key) ?? "";
  const values = text ? text.split(",").map((each) => (each.trim() ? Number(each) : NaN)) : [];
  need(values.every((value) => Math.abs(value) < LARGEST) && test(values), key);
  return values;
}

function pointsIn(link, classes) {
  const flat = numbers(
    link,
    "points",
    ({ length }) => length % 3 === 0 && length <= 3 * MAX_POINTS,
  );
  const count = flat.length / 3;
  const groups = numbers(link, "groups", ({ length }) => length === 0 || length === count);
  return Array.from({ length: count }, (_, i) => {
    const [x, y, c] = flat.slice(3 * i, 3 * i + 3);
    need(c in classes, "points");
    return { at: [x, y], c, group: groups[i] ?? i };
  });
}

/** The source of a link that brings its own table. */
function carried(link) {
  const [features, classes] = [link.getAll("feature"), link.getAll("class")];
  need(new Set(features).size === 2, "feature");
  need(new Set(classes).size === classes.length && classes.length <= MAX_CLASSES, "class");
  need(link.has("points"), "points");
  const grouping = { groups: link.has("groups"), positions: link.has("blocks") };
  return createLinkSource(features, classes, pointsIn(link, classes), grouping);
}

/** Return a source of `points`. `grouping` says whether they have groups, and file positions. */
function createLinkSource(features, classes, points, grouping) {
  const rows = points.map(({ at, c }) => [...at, classes[c]]);
  const groups = grouping.groups ? points.map(({ group }) => group) : null;
  const positions = grouping.positions ? [...points.keys()] : null;
  return { name: "Link", features, first: { classes, rows, groups, positions } };
}

/** Whatever the link sets, as changes to the state. */
function settingsOf(link, { source, sample, classes, ranges }) {
  const one = (key, test) => numbers(link, key, (all) => all.length === 1 && test(all[0]))[0];
  const perClass = (key, test) =>
    numbers(link, key, (all) => all.length === classes.length && all.every(test));
  const word = (key, test) => (need(test(link.get(key)), key), link.get(key));
  const readers = {
    model: (key) => word(key, (name) => MODELS.includes(name)),
    norm: (key) => word(key, (norm) => NORMS.includes(norm)),
    sigma: (key) => one(key, (sigma) => sigma >= 1e-3 && sigma <= 1e3),
    neurons: (key) => one(key, (count) => NEURONS.includes(count)),
    axis: (key) => one(key, (axis) => axis === 0 || axis === 1),
    probe: (key) =>
      numbers(link, key, ({ length }) => length === 2).map((value, j) => inside(value, ranges[j])),
    losses: (key) => perClass(key, (loss) => LOSSES.includes(loss)),
    priors: (key) =>
      ["empirical", "equal"].includes(link.get(key)) ? link.get(key) : perClass(key, (p) => p > 0),
    kernel: (key) => {
      if (isInstalled(link.get(key))) return link.get(key);
      say(`The link's kernel, “${link.get(key)}”, is not installed here, so this is the gaussian.`);
      return "gaussian";
    },
  };
  const changes = { neurons: null, typed: null, kernel: "gaussian", norm: "2", tuning: false };
  for (const [key, read] of Object.entries(readers)) if (link.has(key)) changes[key] = read(key);
  const edited = link.has("points") && source.name !== "Link";
  changes.points = edited ? pointsIn(link, classes) : pointsOf(sample, classes);
  return changes;
}
