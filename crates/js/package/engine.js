// One WebAssembly module, and the calls into it. The crate's lib.rs describes the other side.

import { GraphError } from "./errors.js";
import { read } from "./read.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(slot: number, length: number) => number} reserve
 * @property {(handle: number) => number} call
 * @property {(index: number) => number} result
 * @property {(index: number) => number} result_length
 *
 * @typedef {object} Reply
 * @property {any} value
 * @property {Uint8Array<ArrayBuffer>[]} arrays Views of the module's memory, good until the next call.
 */

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const NOTHING = new Uint8Array();

/** @type {Map<boolean, Promise<Engine>>} By whether it reads images. */
const engines = new Map();

/**
 * JSON, with typed arrays as lists. It refuses what would silently become null.
 * @param {unknown} value
 */
export function stringify(value) {
  return JSON.stringify(value, (key, item) => {
    if (typeof item === "number" && !Number.isFinite(item)) {
      throw new RangeError(`${/^\d+$/.test(key) ? `item ${key} of a list` : `\`${key}\``} must be finite, not ${item}`);
    }
    return ArrayBuffer.isView(item) ? Array.from(/** @type {Float32Array} */ (item)) : item;
  });
}

export class Engine {
  /** @type {Exports | null} Null once it has trapped, since its memory may then hold anything. */
  #exports;
  #hasImages;

  /**
   * @param {Exports} exports
   * @param {boolean} hasImages
   */
  constructor(exports, hasImages) {
    this.#exports = exports;
    this.#hasImages = hasImages;
  }

  /**
   * The engine that all graphs of a kind share, which is fetched when the first needs it.
   * @param {boolean} hasImages
   */
  static shared(hasImages) {
    let engine = engines.get(hasImages);
    if (!engine) {
      // Bundlers find the files by this very form.
      const address = hasImages
        ? new URL("./matgraph_images.wasm", import.meta.url)
        : new URL("./matgraph.wasm", import.meta.url);
      engine = read(address)
        .then((bytes) => WebAssembly.instantiate(bytes))
        .then(({ instance }) => new Engine(/** @type {any} */ (instance.exports), hasImages));
      engines.set(hasImages, engine);
      engine.catch(() => engines.delete(hasImages));
    }
    return engine;
  }

  /**
   * @param {number} handle The graph.
   * @param {string} name
   * @param {object} options
   * @param {Uint8Array} input
   * @returns {Reply}
   */
  call(handle, name, options = {}, input = NOTHING) {
    const text = encoder.encode(`${name}\n${stringify(options)}`);
    const exports = this.#exports;
    if (!exports) throw new Error("the engine has stopped; load the graph again");
    [text, input].forEach((bytes, slot) => {
      const address = bytes.length < 2 ** 31 ? exports.reserve(slot, bytes.length) >>> 0 : 0;
      if (address === 0) throw new RangeError("there is not enough memory");
      new Uint8Array(exports.memory.buffer, address, bytes.length).set(bytes);
    });
    let count;
    try {
      count = exports.call(handle);
    } catch (cause) {
      this.#exports = null;
      engines.delete(this.#hasImages);
      throw new Error("the engine has stopped, most likely for lack of memory; load its graphs again", { cause });
    }
    const result = (/** @type {number} */ index) =>
      new Uint8Array(exports.memory.buffer, exports.result(index) >>> 0, exports.result_length(index) >>> 0);
    const value = JSON.parse(decoder.decode(result(0)));
    if (count === 0) throw value.problems ? new GraphError(value.message, value.problems) : new RangeError(value.message);
    const arrays = [];
    for (let index = 1; index < count; index++) arrays.push(result(index));
    return { value, arrays };
  }

  /** @param {number} handle */
  close(handle) {
    if (this.#exports) this.call(handle, "close");
  }
}
