// What the editor needs of the page: files in and out, links, and the title.

/** @typedef {[string, Uint8Array][]} Files */

const LINK = "#graph=";
/** With Ctrl or Cmd, these are the editor's. eframe claims only a few keys itself. */
const KEYS = ["d", "e", "f", "g", "y"];
/** The largest file that is taken. */
const MOST_BYTES = 2 ** 28;

/** @type {(text: string) => void} Shows a warning in the editor. */
export let warn = () => {};

/** @param {string} text */
export function showStatus(text) {
  const status = /** @type {HTMLElement} */ (document.querySelector("p"));
  [status.textContent, status.hidden] = [text, !text];
}

/** @param {string} cause */
export function fail(cause) {
  document.querySelector("canvas")?.remove();
  showStatus(`The editor has stopped. Reload the page to go on with your work.\n\n${cause}`);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

/**
 * @param {FileList | null | undefined} files
 * @returns {Promise<Files>} Those that can be read.
 */
async function read(files) {
  /** @type {Files} */
  const all = [];
  for (const file of [...(files ?? [])]) {
    try {
      if (file.size > MOST_BYTES) warn(`${file.name} is over the limit of ${MOST_BYTES >> 20} MiB in a browser.`);
      else all.push([file.name, new Uint8Array(await file.arrayBuffer())]);
    } catch {
      warn(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
    }
  }
  return all;
}

/**
 * @param {(files: Files) => void} onDrop
 * @param {(code: string) => void} onLink
 * @param {(text: string) => void} onWarning
 */
export function listen(onDrop, onLink, onWarning) {
  warn = onWarning;
  // These come before eframe's own listeners.
  const capture = true;
  addEventListener("dragover", (event) => event.preventDefault(), capture);
  const drop = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    event.stopPropagation();
    read(event.dataTransfer?.files).then(onDrop);
  };
  addEventListener("drop", drop, capture);
  const keepKey = (/** @type {KeyboardEvent} */ event) => {
    if ((event.ctrlKey || event.metaKey) && KEYS.includes(event.key.toLowerCase())) event.preventDefault();
  };
  addEventListener("keydown", keepKey, capture);

  const followLink = () => {
    if (!location.hash.startsWith(LINK)) return;
    onLink(location.hash.slice(LINK.length));
    // The graph is unsaved work now, so a reload must not open it a second time.
    history.replaceState(null, "", location.pathname + location.search);
  };
  addEventListener("hashchange", followLink);
  followLink();
}

/** @param {string} code */
export function linkWith(code) {
  return new URL(LINK + code, location.href).href;
}

/**
 * @param {string} accept
 * @param {boolean} multiple
 * @returns {Promise<Files>}
 */
export function pick(accept, multiple) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(read(input.files));
    input.click();
  });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // A browser may first ask where to put it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
