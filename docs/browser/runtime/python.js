// A Python in a worker, where no wait can freeze the page and an endless loop can be stopped.

const NO_RUNTIME =
  "This copy of the site was built without npm, so it has no Python for the browser. " +
  "Its downloads still work on your own computer.";

/** What the build copied in: { bytes } to download, which is null if it had no npm. */
const manifest = fetch(new URL("manifest.json", import.meta.url)).then((file) => file.json());

/** The reason that Python cannot run on this site, or "". */
export const lacking = async () => ((await manifest).bytes ? "" : NO_RUNTIME);

export class Python {
  #worker = null;
  #waiting = []; // the calls that have no answer yet, oldest first
  #isReady = false;

  /** Called after `state` may have changed, with the reason if Python has stopped. */
  onStateChange = () => {};

  /** `onProgress` is told in words how the start is going, and "" once it is over. */
  constructor(onProgress = () => {}) {
    this.onProgress = onProgress;
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  /** One of "stopped", "loading", "running" and "idle". */
  get state() {
    if (!this.#worker) return "stopped";
    if (!this.#isReady) return "loading";
    return this.busy ? "running" : "idle";
  }

  /** Begin to load, if that is not yet done. A call does this too. */
  start() {
    if (this.#worker) return;
    this.#isReady = false;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = () => this.stop("Python could not be loaded. Is the network down?");
    this.#worker.onmessage = ({ data }) => {
      if ("progress" in data) this.onProgress(data.progress);
      else if ("printed" in data) this.#waiting[0]?.onPrint(data.printed, data.stream);
      else if ("crash" in data) this.stop(data.crash);
      else {
        if ("ready" in data) this.#isReady = true;
        else this.#waiting.shift().resolve(data.answer);
        this.onStateChange();
      }
    };
    this.onProgress("Loading Python…");
  }

  /** The answer of a function in bridge.py, or { problem }. A `file` is first put in `folder`. */
  async call(name, keywords, { file, folder, onPrint = () => {} } = {}) {
    if (await lacking()) return { problem: NO_RUNTIME };
    this.start();
    this.#worker.postMessage({ name, keywords, file, folder });
    return new Promise((resolve) => {
      this.#waiting.push({ resolve, onPrint });
      this.onStateChange();
    });
  }

  /** End whatever is running. The next call starts a new Python. */
  stop(problem = "Stopped.") {
    // A worker that is ended in mid-loop reports an error seconds later, when another has started.
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.onProgress("");
    for (const { resolve } of this.#waiting.splice(0)) resolve({ problem });
    this.onStateChange(problem);
  }
}
