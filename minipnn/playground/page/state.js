// All that the user has chosen. Every change goes through `change`, which tells the listeners.

export const [MAX_POINTS, MAX_CLASSES] = [500, 8]; // as in scene.py

export const state = {
  revision: 0, // counts the changes
  data: null, // { source, sample, features, classes, ranges }: replaced whole, never altered
  points: [], // { at: [x, y], c: the class's number, group }
  probe: [0, 0],
  tool: "probe", // "probe", "move", "remove", or the number of a class to add
  axis: 0, // the feature in the One feature panel
  model: "pnn",
  kernel: "gaussian",
  norm: "2", // "1", "2" or "inf"
  typed: null, // { source, call, heights }, while the kernel is one that the user typed
  sigma: 0.3,
  tuning: false, // true from a click on Tune until it sets sigma
  neurons: null, // null is one for each point
  priors: "empirical", // "empirical", "equal", or a weight for each class
  losses: [],
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function change(changes) {
  Object.assign(state, changes, { revision: state.revision + 1 });
  for (const listener of listeners) listener(changes);
}

/** The numbers of the classes that have a point. */
export function present() {
  return [...state.data.classes.keys()].filter((c) => state.points.some((point) => point.c === c));
}

export const classNumber = (name) => state.data.classes.indexOf(name);

/** The neurons to ask for: at least one for each class, and null if that is one for each point. */
export function neurons() {
  const wanted = Math.max(state.neurons ?? Infinity, present().length);
  return wanted < state.points.length ? wanted : null;
}

/** The points and settings, as `scene.py` takes them. */
export function scene() {
  const { data, model, kernel, norm, sigma, priors, losses } = state;
  const points = state.points.toSorted((a, b) => a.c - b.c);
  const named = (weights, cs) => Object.fromEntries(cs.map((c) => [data.classes[c], weights[c]]));
  return {
    features: data.features,
    X: points.map((point) => point.at),
    y: points.map((point) => data.classes[point.c]),
    groups: data.sample.groups ? points.map((point) => point.group) : null,
    positions: data.sample.positions ? points.map((point) => state.points.indexOf(point)) : null,
    model,
    kernel,
    norm,
    sigma,
    neurons: neurons(),
    priors: Array.isArray(priors) ? named(priors, present()) : priors,
    losses: named(
      losses,
      present().filter((c) => losses[c] !== 1),
    ),
  };
}
