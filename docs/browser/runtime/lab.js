// The lab in its page: the editor, the real checker, and work that outlives a reload.

import { editor } from "./editor.js";
import { lacking, Python } from "./python.js";

const KEY = `minipnn lab ${location.pathname}`; // two courses may share a host
const $ = (name) => document.querySelector(`#lab-${name}`);
const tell = (words) => ($("status").textContent = words);
const python = new Python((words) => python.state === "loading" && tell(words));

let isEditedSinceCheck = false;
let resultSummary = ""; // of the last completed check

python.onStateChange = (stopReason) => {
  [$("check").disabled, $("stop").disabled] = [python.busy, !python.busy];
  if (stopReason) tell(stopReason);
  else renderStatus();
};

/** Show Python's state. While it is stopped, the status keeps the reason. */
function renderStatus() {
  if (python.state === "running") tell("Checking…");
  else if (python.state === "idle") tell(formatIdleStatus());
}

function formatIdleStatus() {
  if (!resultSummary) return "Python is ready.";
  return isEditedSinceCheck ? `Before your last edit: ${resultSummary}` : resultSummary;
}

function summarizeReport(report, exitStatus) {
  if (exitStatus === 0) return "All steps and the iris comparison pass.";
  const [line, passedCount, stepCount] = report.match(/^(\d+) of (\d+) steps pass\.$/m) ?? [];
  if (!line) return "Your code cannot be run.";
  return passedCount === stepCount ? "All steps pass, but the iris comparison fails." : line;
}

/** Use the browser's storage, which its owner may have turned off. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    $("storage-warning").hidden = false;
  }
}

async function check(source) {
  if ($("check").disabled) return;
  $("output").textContent = $("student-output").textContent = resultSummary = "";
  isEditedSinceCheck = false;
  // check.py prints its report to stdout, and redirects the student's output to stderr.
  const onPrint = (text, stream) =>
    $(stream === "stdout" ? "output" : "student-output").append(text);
  const { status, problem } = await python.call("check_lab", { source }, { onPrint });
  showFirstHint();
  if (python.state === "stopped") return;
  resultSummary = problem ?? summarizeReport($("output").textContent, status);
  renderStatus();
}

function stopPython() {
  const hint = python.state === "running" ? " Does your code have an infinite loop?" : "";
  python.stop(`Python is stopped.${hint}`);
}

/** Scroll the output to the first step that has a hint or, with none, to its end. */
function showFirstHint() {
  const lines = $("output").textContent.split("\n");
  const first = lines.findIndex((line) => line.endsWith("does not pass"));
  $("output").scrollTop = $("output").scrollHeight * (first < 0 ? 1 : first / lines.length);
}

function download(source) {
  const href = URL.createObjectURL(new Blob([source], { type: "text/x-python" }));
  Object.assign(document.createElement("a"), { href, download: "exercise.py" }).click();
}

async function setUp() {
  const blank = $("editor").textContent;
  const isDark = () => document.body.dataset.mdColorScheme === "slate";
  $("bench").classList.add("live");
  const code = await editor($("editor"), "Your code", isDark);
  tell("Python starts when you edit or check the code.");
  code.session.setValue(stored((storage) => storage.getItem(KEY)) ?? blank);
  code.on("change", () => stored((storage) => storage.setItem(KEY, code.getValue())));
  // An older copy in another tab must not overwrite newer work at its next key.
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY && newValue && !document.hasFocus()) code.setValue(newValue, -1);
  });
  code.once("change", () => python.start());
  code.on("change", () => {
    if (isEditedSinceCheck) return; // or a screen reader repeats the status at each key
    isEditedSinceCheck = true;
    renderStatus();
  });
  code.commands.addCommand({
    name: "check",
    bindKey: { win: "Ctrl-Enter", mac: "Command-Enter" },
    exec: () => check(code.getValue()),
  });
  $("check").onclick = () => check(code.getValue());
  $("stop").onclick = stopPython;
  $("download").onclick = () => download(code.getValue());
  $("reset").onclick = () =>
    confirm("Replace your code with the empty lab?") && code.setValue(blank, -1);
  for (const name of ["check", "download", "reset"]) $(name).disabled = false;
}

try {
  const reason = await lacking();
  if (reason) tell(reason);
  else await setUp();
} catch (error) {
  tell(error.message);
}
