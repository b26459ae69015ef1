// Why σ matters: accuracy on the training points and on left-out ones, for each σ.

import { chart } from "./chart.js";
import { $, brief, percent, rem, steps, svg, through } from "./draw.js";
import { present, scene, state } from "./state.js";

const RANGE = [Number($("#sigma").min), Number($("#sigma").max)]; // of log₁₀ σ
const SLIDER_STOP_COUNT = Math.round((RANGE[1] - RANGE[0]) / $("#sigma").step) + 1;
const SLIDER_SIGMAS = steps(RANGE, SLIDER_STOP_COUNT).map((power) => {
  return Number((10 ** power).toPrecision(3));
});
const COARSE_STRIDE = 10; // slider stops between two of the σ at which the curve is always drawn
const SIGMAS = SLIDER_SIGMAS.filter((_, index) => index % COARSE_STRIDE === 0);
const REFINED_PEAK_COUNT = 2; // the accuracy is noisy, so the best coarse σ alone may mislead
// Python's names, and the page's.
const SERIES = { training: "training", left_out: "left-out", weighted: "weighted" };
const SIGMA_TICKS = [0.03, 0.1, 0.3, 1].map((sigma) => [Math.log10(sigma), brief(sigma)]);
const FLOORS = { 2: 0.4, 3: 0.3 }; // of the accuracy axis, by the number of classes: under chance
const ROUNDING = 1e-9;

let subject = ""; // the scene without its σ, as JSON
let scores = new Map(); // from σ to its accuracies

const subjectOf = (asked) => JSON.stringify({ ...asked, sigma: null });

export const curve = {
  panel: $("#curve"),
  question: "accuracy",

  /** The slider's own σ first, then the rest, one at a time. */
  request() {
    const now = scene();
    const known = subject === subjectOf(now) ? scores : new Map();
    const candidates = state.tuning ? getTuningCandidates(known) : SIGMAS;
    const sigma = [state.sigma, ...candidates].find((each) => !known.has(each));
    return sigma ? { scene: { ...now, sigma }, spots: [] } : null;
  },

  receive(answer, request) {
    const about = answer ? subjectOf(request.scene) : "";
    if (about !== subject) [subject, scores] = [about, new Map()];
    if (answer) scores.set(request.scene.sigma, answer);
    curve.draw();
  },

  draw() {
    const element = $("#curve svg");
    const current = subject === subjectOf(scene());
    const floor = FLOORS[present().length] ?? 0; // no score moves it, so the axis holds still
    const across = { range: RANGE, ticks: [...SIGMA_TICKS, [RANGE[1], "σ"]] };
    const up = {
      range: [floor, 1],
      ticks: steps([floor, 1], 3).map((each) => [each, percent(each)]),
    };
    const plot = chart(element, across, up, { left: 3, bottom: 1.4 });
    const height = (score) => plot.y(Math.max(score, floor)); // the key has the true figure
    const here = Math.min(Math.max(plot.x(Math.log10(state.sigma)), plot.left), plot.right);
    element.append(svg("path", { class: "cursor", d: `M${here} ${plot.top}V${plot.bottom}` }));
    element.classList.toggle("stale", !current);
    const sigmas = [...scores.keys()];
    const inRange = sigmas.filter((sigma) => sigma >= SIGMAS[0] && sigma <= SIGMAS.at(-1));
    inRange.sort((a, b) => a - b);
    const plain = state.priors === "empirical" && state.losses.every((loss) => loss === 1);
    $("#lesson").hidden = !plain;
    $("#weighting").hidden = $("#weighted").parentElement.hidden = plain; // the lines would coincide
    $("#no-sigma").hidden = state.model !== "naive-bayes";
    for (const [key, name] of Object.entries(SERIES).slice(0, plain ? 2 : 3)) {
      const pairs = inRange.map((sigma) => [
        plot.x(Math.log10(sigma)),
        height(scores.get(sigma)[key]),
      ]);
      element.append(svg("path", { class: `series ${name}`, d: through(pairs) }));
      const score = current ? scores.get(state.sigma)?.[key] : undefined;
      $(`#${name}`).textContent = score === undefined ? "…" : percent(score, 1);
      if (score === undefined) continue;
      element.append(svg("circle", { class: name, cx: here, cy: height(score), r: 0.27 * rem() }));
    }
  },
};

/** Return the coarse σ and, once they are in `scoresBySigma`, every slider stop near the best. */
function getTuningCandidates(scoresBySigma) {
  if (!SIGMAS.every((sigma) => scoresBySigma.has(sigma))) return SIGMAS;
  const getScore = (sigma) => scoresBySigma.get(sigma).weighted;
  const peaks = SIGMAS.toSorted((a, b) => getScore(b) - getScore(a)).slice(0, REFINED_PEAK_COUNT);
  return SLIDER_SIGMAS.filter((sigma, index) => {
    const isNear = (peak) => Math.abs(SLIDER_SIGMAS.indexOf(peak) - index) < COARSE_STRIDE;
    return SIGMAS.includes(sigma) || peaks.some(isNear);
  });
}

/** The σ at the curve's top, or the middle one of a flat top. Undefined until the curve is whole. */
export function bestSigma() {
  if (curve.panel.classList.contains("failed")) return null;
  const isComplete = getTuningCandidates(scores).every((sigma) => scores.has(sigma));
  if (subject !== subjectOf(scene()) || !isComplete) return;
  const sigmas = SLIDER_SIGMAS.filter((sigma) => scores.has(sigma));
  const top = Math.max(...sigmas.map((sigma) => scores.get(sigma).weighted));
  const best = sigmas.filter((sigma) => scores.get(sigma).weighted > top - ROUNDING);
  return best[Math.floor(best.length / 2)];
}
