// The bar at the top: the model, σ, the kernel, its norm and the neurons.

import { bestSigma } from "./curve.js";
import { $, brief, html, steps, svg, through } from "./draw.js";
import { change, neurons, onChange, present, state } from "./state.js";

export const NEURONS = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, null]; // the slider's stops
const rounded = (sigma) => Number(sigma.toPrecision(3));

let shapes = {}; // each installed kernel's heights, or null for a broken one

export const isInstalled = (kernel) => Object.hasOwn(shapes, kernel);

export function setUpControls(kernels) {
  shapes = kernels;
  const options = Object.entries(kernels).map(([name, heights]) => {
    return html("option", { value: name }, heights ? name : `${name} (broken)`);
  });
  $("#kernel").append(...options);
  $("#kernel").onchange = ({ target: { value } }) => {
    if (isInstalled(value)) change({ kernel: value, typed: null });
  };
  $("#norm").onchange = ({ target }) => change({ norm: target.value });
  $("#controls .choices").onchange = ({ target }) => change({ model: target.value });
  $("#sigma").oninput = ({ target }) => {
    change({ sigma: rounded(10 ** target.value), tuning: false });
  };
  $("#neurons").max = NEURONS.length - 1;
  $("#neurons").oninput = ({ target }) => change({ neurons: NEURONS[target.value] });
  $("#tune").onclick = () => change({ tuning: true });
  onChange(() => {
    showSettings();
    drawKernel(state.typed?.heights ?? shapes[state.kernel] ?? []);
  });
}

/** Tune takes the top of the curve, so it waits for that, unless the user sets σ meanwhile. */
export function finishTuning() {
  if (!state.tuning) return;
  const sigma = state.model === "naive-bayes" ? null : bestSigma();
  if (sigma !== undefined) change({ sigma: sigma ?? state.sigma, tuning: false });
}

function showSettings() {
  $(`[name=model][value=${state.model}]`).checked = true;
  for (const group of document.querySelectorAll(".network")) {
    group.disabled = state.model === "naive-bayes";
  }
  $("#tune").disabled = present().length < 2;
  $("#tune").ariaBusy = state.tuning;
  $(`[name=norm][value="${state.norm}"]`).checked = true;
  $("#kernel").value = state.typed ? "" : state.kernel;
  $("#sigma").value = Math.log10(state.sigma);
  $("#sigma").ariaValueText = $("#sigma-value").textContent = brief(state.sigma);
  $("#neurons").value = NEURONS.indexOf(state.neurons);
  const count = neurons() ? `≤ ${neurons()}` : `all ${state.points.length}`;
  $("#neurons").ariaValueText = $("#neurons-value").textContent = count;
}

/** The kernel's heights run outward from its centre, so mirror them. */
function drawKernel(heights) {
  const both = [...heights.toReversed(), ...heights.slice(1)];
  const peak = Math.max(...both) || 1;
  const outline = steps([0, 100], both.length).map((x, i) => [x, 38 - (35 * both[i]) / peak]);
  $("#kernel-shape").replaceChildren(svg("path", { d: through([[0, 38], ...outline, [100, 38]]) }));
}
