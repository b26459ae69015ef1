// What the pointer and the keyboard do on the map: probe, and add, drag or remove a point.
// A finger that slides is scrolling the page, so it acts only by a tap, or with the Move tool.

import { tidy } from "./data.js";
import { $, badge, choice, rem } from "./draw.js";
import { map } from "./map.js";
import { change, MAX_POINTS, onChange, state } from "./state.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STRIDE = { plain: 0.01, shifted: 0.1 }; // of the map, for each press of an arrow
const REACH = { mouse: 0.5, other: 1 }; // in rem: how near a point counts as on it
const TREMOR = 4; // pixels that a click may wander without becoming a drag

const ground = $("#ground svg");
let held = null; // the point being dragged, or "probe"
let pressed = null; // the pointer event that began a drag, until the pointer has really moved
let pendingSpot = null; // of a press on an existing point, where a click without a drag adds one

export function setUpTools() {
  $("#tools").onchange = ({ target: { value } }) => {
    change({ tool: isNaN(value) ? value : Number(value) });
  };
  const taps = ({ pointerType }) => pointerType === "touch" && state.tool !== "move";
  ground.onpointerdown = (event) => taps(event) || press(event);
  ground.onpointerup = (event) => {
    if (taps(event)) tap(event); // a scroll ends in pointercancel
    else if (pendingSpot) add(pendingSpot);
  };
  ground.onpointermove = (event) => {
    ground.classList.toggle("over-point", Boolean(pointUnder(event)));
    if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < TREMOR) return;
    pressed = pendingSpot = null;
    if (!taps(event) && ground.hasPointerCapture(event.pointerId)) drag(spotOf(event));
  };
  ground.onlostpointercapture = ground.onblur = () => (held = pendingSpot = null);
  ground.oncontextmenu = (event) => {
    event.preventDefault();
    if (event.button === 2) remove(pointUnder(event));
  };
  ground.onkeydown = type;
  onChange(showTools);
}

const tidied = (spot) => spot.map((value, j) => tidy(value, state.data.ranges[j]));

function spotOf({ clientX, clientY }) {
  const { left, top } = ground.getBoundingClientRect();
  return tidied(map.plot.valuesAt(clientX - left, clientY - top));
}

/** The distance between two spots, in pixels. */
function apart([x1, y1], [x2, y2]) {
  return Math.hypot(map.plot.x(x1) - map.plot.x(x2), map.plot.y(y1) - map.plot.y(y2));
}

/** The point nearest to a spot, if one is within so many pixels. */
function nearest(spot, within = Infinity) {
  const near = state.points.filter((point) => apart(point.at, spot) <= within);
  return near.sort((a, b) => apart(a.at, spot) - apart(b.at, spot))[0];
}

function pointUnder(event) {
  return nearest(spotOf(event), (REACH[event.pointerType] ?? REACH.other) * rem());
}

function tap(event) {
  if (state.tool === "remove") remove(pointUnder(event));
  else if (state.tool === "probe") change({ probe: spotOf(event) });
  else add(spotOf(event));
}

function press(event) {
  if (event.button !== 0) return;
  const [spot, point] = [spotOf(event), pointUnder(event)];
  if (state.tool === "remove") return remove(point);
  ground.setPointerCapture(event.pointerId);
  pressed = event;
  if (state.tool === "probe") {
    held = point && apart(point.at, spot) <= apart(state.probe, spot) ? point : "probe";
    change({ probe: spot });
  } else if (state.tool === "move") {
    held = point ?? "probe";
  } else {
    held = point ?? add(spot);
    pendingSpot = point && spot;
  }
}

function drag(spot) {
  if (held === "probe") return change({ probe: spot });
  if (!held) return;
  held.at = spot;
  change({ points: state.points });
}

function add(at) {
  if (state.points.length >= MAX_POINTS) return null;
  const group = Math.max(0, ...state.points.map((point) => point.group)) + 1; // one of its own
  const point = { at, c: state.tool, group };
  change({ points: [...state.points, point] });
  return point;
}

function remove(point) {
  if (point) change({ points: state.points.filter((other) => other !== point) });
}

function type(event) {
  const { key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key in ARROWS) {
    walk(ARROWS[key], event.shiftKey ? STRIDE.shifted : STRIDE.plain);
  } else if (key === " ") {
    held = held ? null : nearest(state.probe);
    if (held) change({ probe: held.at });
  } else if (key === "Delete" || key === "Backspace") {
    held = null;
    remove(nearest(state.probe));
  } else if (key === "Enter") {
    if (state.tool === "remove") remove(nearest(state.probe));
    else if (typeof state.tool === "number") add(state.probe);
  } else {
    return;
  }
  event.preventDefault();
}

/** Move the probe one stride, and with it any point that it holds. */
function walk(direction, stride) {
  const spot = state.data.ranges.map(([low, high], j) => {
    return state.probe[j] + direction[j] * stride * (high - low);
  });
  change({ probe: tidied(spot) });
  drag(state.probe);
}

function showTools(changes) {
  if (changes.data) {
    const adders = state.data.classes.map((name, c) => choice("tool", c, "+", badge(c, name)));
    const others = [choice("tool", "move", "Move"), choice("tool", "remove", "Remove")];
    $("#tools").replaceChildren(choice("tool", "probe", "⊕ Probe"), ...adders, ...others);
  }
  $(`[name=tool][value="${state.tool}"]`).checked = true;
  ground.dataset.tool = state.tool;
  if ($("#hint").textContent !== hint()) $("#hint").textContent = hint();
}

function hint() {
  const [click, drag] = matchMedia("(pointer: coarse)").matches
    ? ["Tap", ""]
    : ["Click", ", or drag a point"];
  if (state.tool === "probe") return `Colour is the predicted class. ${click} to probe${drag}.`;
  if (state.tool === "move") return "Drag a point, or the probe.";
  if (state.tool === "remove") return `${click} a point to remove it.`;
  if (state.points.length >= MAX_POINTS) return `The map is full, at ${MAX_POINTS} points.`;
  return `${click} to add a point of ${state.data.classes[state.tool]}${drag}.`;
}
