// Files, from the disk in Node.js and by `fetch` elsewhere.

/**
 * One of Node's own modules, or nothing in a browser. An import would trouble bundlers.
 * @param {string} name
 * @returns {any}
 */
const nodeModule = (name) => /** @type {any} */ (globalThis).process?.getBuiltinModule?.(name);

/**
 * The address that a string stands for: in Node.js a path, and in a browser one from the page.
 * @param {string | URL} place
 */
export function locate(place) {
  if (typeof place !== "string" && !(place instanceof URL)) throw new TypeError("a place must be a string or a URL");
  const urls = nodeModule("node:url");
  if (urls && typeof place === "string" && !/^(https?|file):/i.test(place)) return new URL(urls.pathToFileURL(place));
  return new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
}

/**
 * The address of a file that the graph at `graph` names. The name is only ever a path, so a graph
 * cannot make its reader ask another site.
 * @param {URL} graph
 * @param {string} name
 */
export function beside(graph, name) {
  const address = new URL(name.split("/").map(encodeURIComponent).join("/"), graph);
  if (address.protocol !== graph.protocol || address.host !== graph.host) throw new Error("it is on another site");
  return address;
}

/**
 * @param {URL} address
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function read(address) {
  const disk = address.protocol === "file:" && nodeModule("node:fs/promises");
  if (disk) {
    // A pipe or a device might never end.
    if (!(await disk.stat(address)).isFile()) throw new Error(`${address} is not a regular file`);
    return disk.readFile(address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave the status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
