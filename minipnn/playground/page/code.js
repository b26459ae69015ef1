// The Python that reproduces the screen, written afresh at every change.

import { $, copy, html } from "./draw.js";
import { onChange, present, scene, state } from "./state.js";

const [box, button] = [$("#code pre"), $("#copy")];

export function setUpCode() {
  button.onclick = async () => {
    const copied = await copy(program());
    if (!copied) getSelection().selectAllChildren(box);
    button.textContent = copied ? "Copied" : "Now press Ctrl+C";
  };
  onChange(show);
}

/** A value as Python writes it. JSON's strings are Python's too, so a name is only ever data. */
function literal(value) {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value)
    .map((pair) => pair.map(literal).join(": "))
    .join(", ")}}`;
}

/** The model that `fitted` in scene.py builds, and the names that it takes from minipnn. */
function modelOf({ model, kernel, norm, sigma, neurons, priors, losses }) {
  const output = [
    priors !== "empirical" && `priors=${literal(priors)}`,
    Object.keys(losses).length && `losses=${literal(losses)}`,
  ].filter(Boolean);
  if (model === "naive-bayes") return [`NaiveBayes(${output.join(", ")})`, "NaiveBayes"];
  const network = [`kernel=${formatKernel(kernel, norm)}`, `sigma=${sigma}`];
  if (neurons) network.push(`neurons=${neurons}`);
  const pnn = `PNN(${[...network, ...output].join(", ")})`;
  const names = state.typed && norm !== "2" ? "PNN, get_kernel" : "PNN";
  return model === "blend" ? [`Blend(${pnn})`, `${names}, Blend`] : [pnn, names];
}

/** Return the Python expression for the named or typed kernel, with `norm` unless it is 2. */
function formatKernel(name, norm) {
  if (norm === "2") return state.typed?.call ?? literal(name);
  if (!state.typed) return literal(`${name}:norm=${norm}`);
  return `get_kernel(${state.typed.call}, norm=${norm === "inf" ? 'float("inf")' : norm})`;
}

/** Return the statements that give the rows their feature names, and any file positions. */
function formatRowStatements({ groups, positions }) {
  if (!positions) return ["rows = [dict(zip(features, row)) for row in X]"];
  return [
    "# Folds are contiguous blocks. The positions do not affect the fitted model.",
    `positions = ${literal(positions)}`,
    `rows = map(GroupedRow, X, ${groups ? "groups" : "[None] * len(X)"}, positions)`,
    "rows = NamedRows(rows, features, features)",
  ];
}

function program() {
  const now = scene();
  const [model, names] = modelOf(now);
  const runs = [...new Set(now.y)].map((label) => {
    return `[${literal(label)}] * ${now.y.filter((each) => each === label).length}`;
  });
  const groups = now.groups && !now.positions ? ", groups=groups" : "";
  return [
    `from minipnn import ${names}, cross_validate`,
    ...(now.positions ? ["from minipnn.data.table_rows import GroupedRow, NamedRows"] : []),
    ...(state.typed ? [state.typed.source.trim(), ""] : [""]),
    `features = ${literal(now.features)}`,
    `X = ${literal(now.X)}`,
    `y = ${runs.join(" + ")}`,
    ...(now.groups ? [`groups = ${literal(now.groups)}`] : []),
    ...formatRowStatements(now),
    "",
    `model = ${model}`,
    `model.fit(rows, y${groups})`,
    `print(model.explain(${literal(state.probe)}))`,
    "",
    `held_out = cross_validate(model, rows, y${groups})`,
    "print(model.score(rows, y), held_out.accuracy)",
  ].join("\n");
}

/** The lines of data are long, so the style sheet shows only how they begin. */
function show() {
  button.textContent = "Copy";
  button.disabled = present().length < 2;
  const kind = (line) =>
    /^(X|y|groups|positions) = /.test(line) ? "data" : line[0] === "#" ? "comment" : "";
  const lines = button.disabled ? [] : program().split("\n");
  box.replaceChildren(...lines.map((line) => html("code", { class: kind(line) }, `${line}\n`)));
}
