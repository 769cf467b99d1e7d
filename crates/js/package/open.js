// Loads a graph into an engine, with the files that it names.

import { Engine, stringify } from "./engine.js";

/** @typedef {string | ArrayBuffer | ArrayBufferView} Content A file's text or bytes. */

let lastHandle = 0;

/** @param {Content} content */
function bytesOf(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  throw new TypeError("a file must be a string, an ArrayBuffer or a typed array");
}

/**
 * @param {Content | object} source
 * @param {{ name: string, resolution?: number }} options
 * @param {(name: string) => Promise<Content>} fetchFile
 */
export async function open(source, options, fetchFile) {
  const generated = typeof source === "object" && !(ArrayBuffer.isView(source) || source instanceof ArrayBuffer);
  const text = bytesOf(generated ? stringify(source) : /** @type {Content} */ (source));
  const handle = ++lastHandle;
  /** @type {{ name: string, bytes?: Uint8Array, failure?: string }[]} */
  const files = [];
  let engine = await Engine.shared(false);
  // Each turn learns the files that those of the last one name.
  for (;;) {
    for (const { bytes, ...file } of files) engine.call(handle, "file", file, bytes);
    /** @type {{ missing: string[], needsImages: boolean }} */
    const { missing, needsImages } = engine.call(handle, "open", { ...options, generated }, text).value;
    if (missing.length === 0 && !needsImages) return { engine, handle };
    const fetches = missing.map((name) =>
      fetchFile(name)
        .then((content) => ({ name, bytes: bytesOf(content) }))
        .catch((error) => ({ name, failure: String(error?.message ?? error) })),
    );
    files.push(...(await Promise.all(fetches)));
    if (needsImages) engine = await Engine.shared(true);
  }
}
