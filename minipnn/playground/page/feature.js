// One feature: Parzen windows beside normal densities, each with its posterior underneath.

import { chart, roundTicks } from "./chart.js";
import { $, choice, html, known, mark, rem, steps, svg, through } from "./draw.js";
import { change, classNumber, onChange, scene, state } from "./state.js";

const SAMPLES = 161; // along the feature

let shown = null; // Python's answer, with the request's `xs` and `axis`

$("#axis").onchange = ({ target }) => change({ axis: Number(target.value) });
onChange((changes) => {
  if (!changes.data) return;
  const choices = state.data.features.map((name, j) => choice("axis", j, html("bdi", {}, name)));
  $("#axis").replaceChildren(...choices);
  $(`[name=axis][value="${state.axis}"]`).checked = true;
});

export const feature = {
  panel: $("#feature"),
  question: "one_feature",

  request() {
    const { axis, data } = state;
    const spots = steps(data.ranges[axis], SAMPLES).map((x) => [x]);
    return { scene: scene(), spots, options: { axis } };
  },

  receive(answer, request) {
    shown = answer && {
      ...answer,
      ...request.options,
      scene: request.scene,
      xs: request.spots.flat(),
    };
    feature.draw();
  },

  draw() {
    if (!shown)
      return feature.panel.querySelectorAll("svg").forEach((each) => each.replaceChildren());
    const peak = ([logs]) => Math.exp(Math.max(...logs.flat().map(known)));
    const [windows, normals] = [shown.windows, shown.normals].map(peak);
    // One scale for both, but a class that never varies must not flatten the rest with its spike.
    const top = 1.05 * Math.max(windows, Math.min(normals, 3 * windows));
    $("#normal-caption").hidden = shown.is_categorical;
    $("#categorical-caption").hidden = !shown.is_categorical;
    for (const method of ["windows", "normals"]) {
      const [logs, posteriors] = shown[method];
      const element = $(`#${method} .density`);
      if (method === "normals" && shown.is_categorical) drawDensities(element, logs, 1, "probability");
      else drawDensities(element, logs, top || 1, "density");
      drawPosteriors($(`#${method} .posterior`), posteriors);
    }
  },
};

function drawDensities(element, logs, top, title) {
  const across = { range: state.data.ranges[shown.axis], ticks: [] };
  const up = { range: [0, top], ticks: [[0, "0"]], title };
  const plot = chart(element, across, up, { bottom: 0.9 });
  shown.classes.forEach((name, k) => {
    const c = classNumber(name);
    const height = (i) => Math.min(Math.exp(known(logs[i][k])), top);
    const pairs = shown.xs.map((x, i) => [plot.x(x), plot.y(height(i))]);
    const floor = [
      [plot.right, plot.bottom],
      [plot.left, plot.bottom],
    ];
    const own = shown.scene.X.filter((_, i) => shown.scene.y[i] === name);
    const rug = own.map((at) => `M${plot.x(at[shown.axis])} ${plot.bottom + 2}v${0.5 * rem()}`);
    element.append(
      svg("path", { class: `area class-${c}`, d: through([...pairs, ...floor]) }),
      svg("path", { class: `series class-${c}`, d: through(pairs) }),
      svg("path", { class: `rug class-${c}`, d: rug.join("") }),
      summit(c, pairs),
    );
  });
}

function drawPosteriors(element, posteriors) {
  const range = state.data.ranges[shown.axis];
  const across = { range, ticks: roundTicks(range), title: state.data.features[shown.axis] };
  const ticks = [0, 0.5, 1].map((share) => [share, `${share}`]);
  const plot = chart(element, across, { range: [0, 1], ticks, title: "posterior" });
  shown.classes.forEach((name, k) => {
    const c = classNumber(name);
    const pairs = shown.xs.map((x, i) => [plot.x(x), plot.y(posteriors[i][k])]);
    element.append(
      svg("path", { class: `series class-${c}`, d: through(pairs) }),
      summit(c, pairs),
    );
  });
}

/** A class's mark on top of its curve, to name it without colour. */
function summit(c, pairs) {
  const highest = Math.min(...pairs.map(([, y]) => y));
  const plateau = pairs.filter(([, y]) => y < highest + 1);
  return mark(c, ...plateau[Math.floor(plateau.length / 2)], 0.34 * rem());
}
