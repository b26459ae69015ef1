// One's own kernel: type a profile, and see its shape and its map. No link ever holds the code.

import { editor } from "../runtime/editor.js";
import { lacking } from "../runtime/python.js";
import { chart } from "./chart.js";
import { $, brief, html, steps, svg, through } from "./draw.js";
import { change, onChange, state } from "./state.js";
import { isReload, localStore, sessionStore } from "./storage.js";

const REACH = 3; // in σ: as far as DISTANCES in answers.py goes
const EXAMPLE = `from minipnn import Kernel

class Yours(Kernel):
    def profile(self, u):
        return 1 / (1 + u**4)
`;

/** Each kernel that has been typed, by the name that scenes give it. */
export const typedKernels = new Map();

const plot = svg("svg", { role: "img", "aria-label": "The shape of your kernel" });
const panel = html(
  "section",
  { id: "own-kernel", class: "panel", hidden: "" },
  html(
    "div",
    { class: "heading" },
    html("h2", {}, "Your kernel"),
    html("button", { id: "stop-kernel", class: "small", title: "End an endless loop" }, "Stop"),
    html("button", { id: "apply", class: "small", title: "Ctrl+Enter" }, "Apply"),
  ),
  html("p", {}, "The profile is K(u), at a distance of u bandwidths."),
  html("div", { id: "kernel-code" }),
  html("p", { id: "kernel-status", role: "status" }),
  plot,
);
const tell = (words) => ($("#kernel-status").textContent = words);

/** `python` tries the code, and `stop` ends every Python that may be running it. */
export function offerKernel(python, stop) {
  let code = null; // the editor, once it is wanted
  $(".side").prepend(panel);
  $("#kernel").append(html("option", { value: "" }, "your own…"));

  async function apply() {
    const source = (await code).getValue();
    tell("Trying it…");
    const { kind, heights, problem } = await python.call("try_kernel", { source });
    tell(problem ?? "");
    if (panel.hidden) return;
    if (problem) {
      // The previous code's profile and map must not be mistaken for this code's.
      change({ kernel: state.typed ? "gaussian" : state.kernel, typed: null });
      return tell(`${problem}\nThe map uses the ${state.kernel} kernel.`);
    }
    const name = `yours${typedKernels.size + 1}`;
    typedKernels.set(name, { name, kind, source });
    change({ kernel: name, typed: { source, call: `${kind}()`, heights } });
  }

  async function makeEditor() {
    const isDark = () => document.documentElement.classList.contains("dark");
    const made = await editor($("#kernel-code"), "Your kernel's code", isDark);
    made.session.setValue(localStore.get("kernel-source") ?? EXAMPLE);
    made.on("change", () => localStore.set("kernel-source", made.getValue()));
    made.setOptions({ minLines: 6, maxLines: 14 });
    const bindKey = { win: "Ctrl-Enter", mac: "Command-Enter" };
    made.commands.addCommand({ name: "apply", bindKey, exec: apply });
    return made;
  }

  async function togglePanel(isOpen, shouldApply = true) {
    panel.hidden = !isOpen;
    if (panel.hidden) return;
    if (await lacking()) return tell(await lacking());
    panel.scrollIntoView({ block: "nearest" });
    code ??= makeEditor();
    (shouldApply ? apply() : code).catch((error) => tell(error.message));
  }

  $("#kernel").addEventListener("input", ({ target }) => togglePanel(target.value === ""));
  addEventListener("pagehide", () => {
    // Code that has not run successfully may be an infinite loop, so a reload must not apply it.
    const isApplied = state.typed?.source === (localStore.get("kernel-source") ?? EXAMPLE);
    sessionStore.set("kernel-panel", { isOpen: !panel.hidden, isApplied });
  });
  let savedPanel = isReload && sessionStore.get("kernel-panel");
  onChange(() => {
    // The first change loads the scene, which resets the kernel.
    if (savedPanel) togglePanel(savedPanel.isOpen, savedPanel.isApplied);
    savedPanel = null;
  });
  $("#apply").onclick = apply;
  $("#stop-kernel").onclick = () => {
    stop();
    tell("Stopped.");
    change({ kernel: "gaussian", typed: null });
  };
  onChange((changes) => "typed" in changes && drawShape(state.typed?.heights));
}

function drawShape(heights) {
  if (!heights) return plot.replaceChildren();
  const top = Math.max(...heights) || 1;
  const across = {
    range: [0, REACH],
    ticks: [
      [0, "0"],
      [1, "1"],
      [2, "2"],
      [REACH, "u"],
    ],
  };
  const up = { range: [0, top], ticks: [0, top].map((height) => [height, brief(height, 2)]) };
  const { x, y } = chart(plot, across, up, { left: 2.7, bottom: 1.4 });
  const pairs = steps([0, REACH], heights.length).map((u, i) => [x(u), y(heights[i])]);
  plot.append(svg("path", { class: "series left-out", d: through(pairs) }));
}
