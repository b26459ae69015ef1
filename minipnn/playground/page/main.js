// The playground. The scripts only draw: every number comes from minipnn, through answers.py.
//
// 1. state.js holds the user's choices. controls.js, data.js, stakes.js and tools.js change them,
//    link.js keeps them in the address, storage.js in the browser, and code.js writes them as Python.
// 2. ask.js asks Python about them, wherever host.js finds it. lattice.js picks the map's spots.
// 3. map.js, layers.js, curve.js and feature.js each draw the answer in one panel, with the help
//    of regions.js, sections.js, chart.js and draw.js.

import { ask, Lane, report } from "./ask.js";
import { setUpCode } from "./code.js";
import { finishTuning, setUpControls } from "./controls.js";
import { curve } from "./curve.js";
import { setUpData } from "./data.js";
import { $ } from "./draw.js";
import { feature } from "./feature.js";
import { extend } from "./host.js";
import { layers } from "./layers.js";
import { setUpLink } from "./link.js";
import { map } from "./map.js";
import { setUpStakes } from "./stakes.js";
import { onChange } from "./state.js";
import { localStore } from "./storage.js";
import { setUpTools } from "./tools.js";

/** The same view, but it asks for nothing while `waiting` says so. */
const patient = (view, waiting) => ({
  ...view,
  request: () => (waiting() ? null : view.request()),
});
const belowFold = ({ panel }) => panel.getBoundingClientRect().top > 0.8 * innerHeight;

// A panel out of sight lets the map finish first. The curve fits many models, so it goes last, and
// in a lane of its own, where a slow answer holds nothing up.
const quick = new Lane([map, layers, patient(feature, () => map.busy() && belowFold(feature))]);
const slow = new Lane([patient(curve, () => quick.busy)]);
const views = [...quick.views, curve];
const drawAll = () => views.forEach((view) => view.draw());

async function refresh(changes) {
  if (changes.data) {
    views.forEach((view) => view.receive(null));
    [quick, slow].forEach((lane) => lane.asked.clear());
  }
  if (changes.points) map.drawPoints();
  if (changes.probe) map.drawProbe();
  curve.draw();
  $("main").ariaBusy = true;
  await quick.run();
  await slow.run();
  $("main").ariaBusy = quick.busy || slow.busy;
  finishTuning();
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const darken = (dark) => document.documentElement.classList.toggle("dark", dark);
  system.onchange = () => darken(localStore.get("dark") ?? system.matches);
  system.onchange();
  $("#theme").onclick = () => localStore.set("dark", darken());
}

$("#unstarted").remove();
setUpTheme();
try {
  const { datasets, kernels } = await ask("setup.json");
  setUpControls(kernels);
  setUpData(datasets);
  setUpStakes();
  setUpTools();
  setUpCode();
  extend();
  onChange(refresh);
  document.body.inert = true; // a link may need Python, and until then there is no scene to change
  await setUpLink();
  document.body.inert = false;
  new ResizeObserver(drawAll).observe($("#ground"));
  new MutationObserver(drawAll).observe(document.documentElement, { attributeFilter: ["class"] });
} catch (error) {
  report(map.panel, error.message);
}
