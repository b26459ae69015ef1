// The Explanation panel: what `explain` prints for the probe's spot, with a figure for some steps.

import { $ } from "./draw.js";
import { map } from "./map.js";
import {
  renderBars,
  renderDecision,
  renderDensityBars,
  renderNeurons,
  renderSection,
} from "./sections.js";
import { scene, state } from "./state.js";

export const layers = {
  panel: $("#layers"),
  question: "explain",

  request: () => ({ scene: scene(), spots: [state.probe] }),

  receive(answer, request) {
    const { X, norm, model } = request?.scene ?? {};
    map.explain(answer && { ...answer, spot: request.spots[0], points: X.length, norm });
    $("#layers ol").replaceChildren(...(answer ? renderSections(answer) : []));
    $("#decision").replaceChildren(answer ? renderDecision(answer, model) : "");
  },

  draw() {}, // it is plain HTML, which resizes itself
};

function renderSections({ sections, classes, posteriors, neurons, log_densities }) {
  // By section index. A PNN's first four sections are its layers, and any model's last the decision.
  const figures = neurons
    ? [null, renderNeurons(classes, neurons), renderDensityBars(classes, log_densities)]
    : [];
  figures[sections.length - 1] = renderBars("Posterior", classes, posteriors);
  return sections.map((section, index) => renderSection(section, figures[index]));
}
