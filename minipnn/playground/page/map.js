// The map: the model's answer everywhere, under the points, the probe and its voters.

import { chart, roundTicks } from "./chart.js";
import { $, mark, rem, svg, through } from "./draw.js";
import { Lattice } from "./lattice.js";
import { borders, clearings, shade } from "./regions.js";
import { classNumber, scene, state } from "./state.js";

const FAINTEST = 0.03; // of the strongest vote; a weaker one gets no thread
const LETTER = 0.55; // about the width of one, in rem, in a name on the map
const UNIT_BALL_VERTICES = {
  1: [[1, 0], [0, 1], [-1, 0], [0, -1]],
  inf: [[1, 1], [-1, 1], [-1, -1], [1, -1]],
};

const [canvas, ground] = [$("#ground canvas"), $("#ground svg")];
const lines = svg("path", { class: "border" });
const [names, votes, marks, probe] = ["names", "votes", "marks", "probe"].map((id) =>
  svg("g", { id }),
);

let lattice = null; // the picture being worked out
let subject = ""; // the scene that it is of, as JSON
let rows = null; // the sharpest whole grid of verdicts so far
let explanation = null; // of the probe's spot

export const map = {
  panel: $("#map"),
  question: "verdicts",
  plot: null,

  /** Whether a picture is begun, and not yet sharp. */
  busy: () => lattice?.spots().length > 0,

  request() {
    const now = scene();
    if (!lattice || subject !== JSON.stringify(now)) {
      subject = JSON.stringify(now);
      lattice = new Lattice(state.data.ranges, state.points);
    }
    const spots = lattice.spots();
    return spots.length ? { scene: now, spots } : null;
  },

  receive(answer) {
    if (!answer) {
      [rows, lattice] = [null, null];
      return map.draw();
    }
    const finer = lattice.take(answer.verdicts.map((verdict) => numbered(verdict, answer.classes)));
    if (!finer) return;
    rows = finer;
    drawRegions();
  },

  draw() {
    const [across, up] = state.data.ranges.map((range, j) => {
      return { range, ticks: roundTicks(range), title: state.data.features[j] };
    });
    const longest = Math.max(...up.ticks.map(([, text]) => text.length));
    const margins = { left: 1.6 + 0.56 * longest }; // in rem: room for the title, and for the digits
    const { left, top, width, height } = (map.plot = chart(ground, across, up, margins));
    const box = { x: left, y: top, width, height };
    const clip = svg("clipPath", { id: "inside" }, svg("rect", box));
    const clipped = svg("g", { "clip-path": "url(#inside)" }, lines, names, votes);
    ground.append(clip, svg("rect", { class: "frame", ...box }), clipped, marks, probe);
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { left: `${left}px`, top: `${top}px` });
    drawRegions();
    map.drawPoints();
    map.drawProbe();
    map.explain(explanation);
  },

  drawPoints() {
    const radius = pointRadius();
    marks.replaceChildren(...state.points.map(({ at, c }) => mark(c, ...pixel(at), radius)));
  },

  drawProbe() {
    const size = 0.55 * rem();
    const d = `M${-size} 0a${size} ${size} 0 1 0 0-.01h${2 * size}M0 ${-size}v${2 * size}`;
    probe.replaceChildren(svg("path", { class: "halo", d }), svg("path", { class: "probe", d }));
    probe.setAttribute("transform", `translate(${pixel(state.probe)})`);
  },

  /** Draw the window round the spot, and light up each neuron that votes, with a thread to it. */
  explain(answer) {
    explanation = answer;
    votes.replaceChildren(...(answer?.neurons ? [...threads(answer), windowOf(answer)] : []));
    const merged = answer?.neurons?.length < answer?.points;
    marks.classList.toggle("merged", merged);
    if (merged) votes.append(...answer.neurons.map(centre));
  },
};

const pixel = ([x, y]) => [map.plot.x(x), map.plot.y(y)];
const pointRadius = () => Math.min(0.34 * rem(), map.plot.width / 80);

/** Python lists only the classes that have points. Number them as the page does. */
function numbered([label, probability, reached, logs], classes) {
  const stakes = state.data.classes.map((name) => logs[classes.indexOf(name)]);
  return { c: classNumber(classes[label]), probability, reached, stakes };
}

function drawRegions() {
  canvas.hidden = !rows;
  canvas.dataset.sharp = !map.busy();
  lines.setAttribute("d", rows ? borders(rows, map.plot) : "");
  if (rows) shade(canvas, rows, state.data.classes);
  const widths = state.data.classes.map((name) => LETTER * rem() * name.length);
  const taken = state.points.map(({ at }) => pixel(at));
  names.replaceChildren(...(rows ? clearings(rows, map.plot, taken, widths).map(regionName) : []));
}

/** A class's name written on its ground, as on any map. */
function regionName({ c, x, y }) {
  return svg("text", { x, y }, state.data.classes[c]);
}

function windowOf({ spot, norm, window: widths }) {
  const [cx, cy] = pixel(spot);
  const [x, y] = pixel(spot.map((value, j) => value + widths[j]));
  const [rx, ry] = [x - cx, cy - y].map((radius) => radius || 1e5); // a constant feature is ignored
  if (norm === "2") return svg("ellipse", { class: "window", cx, cy, rx, ry });
  const vertices = UNIT_BALL_VERTICES[norm].map(([dx, dy]) => [cx + dx * rx, cy + dy * ry]);
  return svg("polygon", { class: "window", points: vertices.join(" ") });
}

function threads({ spot, neurons }) {
  const heard = neurons.filter(({ vote }) => vote > FAINTEST);
  const unit = pointRadius();
  const thickest = unit * Math.min(0.75, 9 / heard.length ** 0.75); // many threads must not blot
  return heard.flatMap(({ at, vote }) => {
    const [cx, cy] = pixel(at);
    const d = through([pixel(spot), [cx, cy]]);
    return [
      svg("circle", { class: "glow", cx, cy, r: unit * (1.2 + vote), opacity: vote }),
      svg("path", { class: "thread", d, "stroke-width": thickest * vote }),
    ];
  });
}

/** A neuron that stands for several points. */
function centre({ at, label }) {
  const c = classNumber(label);
  return mark(c, ...pixel(at), 1.7 * pointRadius(), { class: `mark centre class-${c}` });
}
