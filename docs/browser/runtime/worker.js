// Loads Pyodide and minipnn, then hands each message to bridge.py, in order.

const MOST_PRINTED = 200_000; // characters from one call: a print in an endless loop must not flood
const MAX_PRINTED_LINES = 2000; // each line is a message and a DOM node on the page
const [HOME, LIBRARY] = ["/home/pyodide", "/library"];

let outputSizeByStream = {}; // what the current call has printed to stdout and to stderr

/** From here on, every download counts towards the progress that the page shows. */
function countDownloads(total) {
  const download = fetch;
  let loaded = 0;
  const count = (chunk, stream) => {
    loaded += chunk.length;
    const megabytes = [loaded, total].map((bytes) => Math.round(bytes / 1e6)).join(" of ");
    postMessage({
      progress: loaded < total ? `Loading Python: ${megabytes} MB` : "Starting Python…",
    });
    stream.enqueue(chunk);
  };
  self.fetch = async (url) => {
    const response = await download(url).catch(() => null);
    if (!response?.ok) postMessage({ crash: `Python could not be loaded: ${url} did not come.` });
    const body = response.body.pipeThrough(new TransformStream({ transform: count }));
    // Not every host knows WebAssembly's type, and a browser compiles it under no other.
    const type = `${url}`.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(body, { headers: { "Content-Type": type } });
  };
}

function printer(stream) {
  const decoder = new TextDecoder();
  return (bytes) => {
    const size = (outputSizeByStream[stream] ??= { lineCount: 0, characterCount: 0 });
    if (size.isTruncated) return bytes.length;
    const text = decoder.decode(bytes.slice(), { stream: true });
    // A write without a newline counts as a line, which also limits the number of messages.
    const lines = text.split(/(?<=\n)/, MAX_PRINTED_LINES - size.lineCount);
    const printed = lines.join("").slice(0, MOST_PRINTED - size.characterCount);
    size.lineCount += lines.length;
    size.characterCount += printed.length;
    size.isTruncated = printed.length < text.length;
    postMessage({ stream, printed: printed + (size.isTruncated ? "\n[Output truncated]\n" : "") });
    return bytes.length;
  };
}

async function start() {
  countDownloads((await (await fetch("manifest.json")).json()).bytes);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import("./pyodide/pyodide.js"),
    import("./pyodide/pyodide.asm.js"),
  ]);
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL: new URL("pyodide/", location).href, createPyodideModule }),
    fetch("minipnn.zip").then((file) => file.arrayBuffer()),
  ]);
  pyodide.setStdin({ error: true });
  pyodide.setStdout({ write: printer("stdout") });
  pyodide.setStderr({ write: printer("stderr") });
  pyodide.unpackArchive(archive, "zip", { extractDir: LIBRARY });
  pyodide.pyimport("sys").path.append(LIBRARY);
  pyodide.runPython("import sys; sys.stdout.reconfigure(line_buffering=True)");
  return [pyodide, pyodide.pyimport("bridge")];
}

const started = start();
let queue = started;

async function answer({ name, keywords, file, folder }) {
  const [{ FS }, bridge] = await started;
  if (file && !FS.analyzePath(`${HOME}/${folder}`).exists) {
    FS.mkdir(`${HOME}/${folder}`);
    FS.writeFile(`${HOME}/${folder}/${file.name}`, new Uint8Array(await file.arrayBuffer()));
  }
  outputSizeByStream = {};
  const found = JSON.parse(bridge.call(name, JSON.stringify(keywords)));
  postMessage({ progress: "" });
  postMessage({ answer: found });
}

const crash = (error) => postMessage({ crash: `Python has stopped: ${error.message ?? error}` });
started.then(() => postMessage({ ready: true }), crash);
onmessage = ({ data }) => (queue = queue.then(() => answer(data)).catch(crash));
