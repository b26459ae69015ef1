// A page opened from disk may not start the search's worker, so there style.css hides the search.
document.documentElement.classList.toggle("from-disk", location.protocol === "file:");

// The search reads a leading dash as "not", so an option such as --decimal would find nothing.
// Take the dashes off each query on its way to the worker.
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message) {
  const isQuery = typeof message.data === "string";
  const data = isQuery ? message.data.replace(/(^|\s)-+/g, "$1") : message.data;
  post.call(this, { ...message, data });
};
