// A graph's settings, samples, pictures and exports.

import { open } from "./open.js";
import { beside, locate, read } from "./read.js";

/** @import { Engine, Reply } from "./engine.js" */
/** @import { Problem } from "./errors.js" */
/** @import { Content } from "./open.js" */
/** @import * as Types from "./types.js" */

const TEXELS = { uint8: Uint8Array, float16: Uint16Array, float32: Float32Array };

/** @type {FinalizationRegistry<{ engine: Engine, handle: number }>} */
const forgotten = new FinalizationRegistry(({ engine, handle }) => engine.close(handle));

/** @type {WeakMap<Graph, { engine: Engine, handle: number }>} */
const opened = new WeakMap();

/**
 * Makes a call on a graph. The package's other modules use it too.
 * @param {Graph} graph
 * @param {string} name
 * @param {object} [options]
 * @param {Uint8Array} [input]
 * @returns {Reply}
 */
export function call(graph, name, options, input) {
  const place = opened.get(graph);
  if (!place) throw new TypeError("a graph must come from `Graph.load` or `Graph.from`");
  return place.engine.call(place.handle, name, options, input);
}

/** @param {{ engine: Engine, handle: number }} place */
function adopt(place) {
  const graph = new Graph();
  opened.set(graph, place);
  forgotten.register(graph, place);
  return graph;
}

/**
 * A copy of a reply's floats.
 * @param {Reply} reply
 * @param {Float32Array} [out]
 * @returns {Float32Array}
 */
function floats({ arrays: [bytes] }, out) {
  const values = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  if (out === undefined) return values.slice();
  if (!(out instanceof Float32Array)) throw new TypeError("`out` must be a Float32Array");
  if (out.length !== values.length) throw new RangeError(`\`out\` must hold ${values.length} floats, not ${out.length}`);
  out.set(values);
  return out;
}

/** A material, with its present parameters, seed and time. Make one with `Graph.load` or `Graph.from`. */
export class Graph {
  /**
   * Reads a graph file, and the imports and images that it names from beside it.
   * @param {string | URL} place A URL, or in Node.js a path.
   * @param {Types.LoadOptions} [options]
   * @returns {Promise<Graph>}
   */
  static async load(place, { resolution } = {}) {
    const address = locate(place);
    const name = address.pathname.split("/").at(-1) ?? "";
    return adopt(await open(await read(address), { name, resolution }, async (file) => read(beside(address, file))));
  }

  /**
   * Reads a graph from its text, its bytes, or an object with a file's entries. It fetches no file.
   * @param {Content | object} source
   * @param {Types.LoadOptions & { files?: Record<string, Content> }} [options] `files` has those that
   *   the graph names, by their paths from its folder.
   * @returns {Promise<Graph>}
   */
  static async from(source, { files = {}, resolution } = {}) {
    const plain = (/** @type {string} */ name) => beside(new URL("file:///graph/"), name).href;
    const given = new Map(Object.entries(files).map(([name, content]) => [plain(name), content]));
    const find = async (/** @type {string} */ name) => given.get(plain(name)) ?? Promise.reject("it is not in `files`");
    return adopt(await open(source, { name: "graph.matgraph.json", resolution }, find));
  }

  /** @returns {2 | 3} The numbers in a point. */
  get dimensions() {
    return call(this, "describe").value.dimensions;
  }

  /** @returns {Readonly<Record<string, number>>} Each output's number of parts. */
  get outputs() {
    return Object.freeze(call(this, "describe").value.outputs);
  }

  /** @returns {Readonly<Record<string, number | number[]>>} Each parameter's present value. Colours are linear. */
  get parameters() {
    return Object.freeze(call(this, "describe").value.parameters);
  }

  /** @returns {string[]} The names that `setVariant` takes. */
  get variants() {
    return call(this, "describe").value.variants;
  }

  /** @returns {number} Varies the whole graph. */
  get seed() {
    return call(this, "describe").value.seed;
  }

  set seed(seed) {
    call(this, "set", { seed });
  }

  /** @returns {number} In seconds. */
  get time() {
    return call(this, "describe").value.time;
  }

  set time(time) {
    call(this, "set", { time });
  }

  /**
   * Sets parameters to numbers, vectors or colours such as `"#ff8800"`, with no compile.
   * @param {Record<string, number | ArrayLike<number> | string>} parameters
   */
  setParameters(parameters) {
    call(this, "set", { parameters });
  }

  /**
   * Returns every parameter to its default, and then sets those of a variant, if any.
   * @param {string | null} variant
   */
  setVariant(variant) {
    call(this, "set", { variant });
  }

  /** @returns {Problem[]} What may not be as meant, at the present parameters. */
  warnings() {
    return call(this, "warnings").value;
  }

  /**
   * An output's exact values, point after point.
   * @param {Float32Array | Float64Array | readonly number[]} points x, y and in a volume z, point after
   *   point. 64-bit ones keep their precision far from the origin.
   * @param {Types.SampleOptions} [options]
   */
  sample(points, { out, ...options } = {}) {
    const isList = Array.isArray(points) && points.every((part) => typeof part === "number");
    const array = isList ? Float64Array.from(points) : points;
    if (!(array instanceof Float32Array || array instanceof Float64Array)) {
      throw new TypeError("points must be a Float32Array, a Float64Array or a flat list of numbers");
    }
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    return floats(call(this, array instanceof Float32Array ? "points" : "points_f64", options, bytes), out);
  }

  /**
   * Exact samples at the centres of cells. x changes fastest, then y, then z. It is the fastest way.
   * @param {Types.Size} size
   * @param {Types.GridOptions} [options]
   */
  grid(size, { out, ...options } = {}) {
    return floats(call(this, "grid", { ...options, size }), out);
  }

  /**
   * The `cells` + 1 vertices along each axis of a chunk, as a grid. Neighbours have the same bits where they meet.
   * @param {readonly number[]} index Chunk [0, 0] starts at the origin.
   * @param {number} extent Its width.
   * @param {number} cells
   * @param {Types.SampleOptions} [options]
   */
  chunk(index, extent, cells, { out, ...options } = {}) {
    return floats(call(this, "grid", { ...options, chunk: index, extent, cells }), out);
  }

  /**
   * For each of an output's parts, a floor and a ceiling that no sample in a box leaves.
   * @param {Types.Box} box
   * @param {Omit<Types.SampleOptions, "out">} [options]
   * @returns {[number, number][]}
   */
  bounds(box, options = {}) {
    const ends = floats(call(this, "bounds", { ...options, bounds: box }));
    return Array.from({ length: ends.length / 2 }, (_, part) => [ends[2 * part], ends[2 * part + 1]]);
  }

  /**
   * An output's picture as `matgraph bake` filters it, in linear floats.
   * @param {Types.Size} size
   * @param {Types.View & { output?: string }} [options]
   * @returns {Types.Picture<Float32Array>}
   */
  image(size, options = {}) {
    const reply = call(this, "image", { ...options, size });
    return { ...reply.value, data: floats(reply) };
  }

  /**
   * An engine's textures, as `matgraph bake --preset` packs them, but with RGBA in place of RGB.
   * @param {Types.Size} size
   * @param {Types.BakeOptions} [options]
   * @returns {Types.TextureSet}
   */
  bake(size, options = {}) {
    const { value, arrays } = call(this, "bake", { ...options, size, padded: true });
    let next = 0;
    /** @param {Types.Texture & { name: string }} map */
    const filled = ({ name, ...map }) => {
      const levels = map.levels.map((level) => ({ ...level, data: new TEXELS[map.type](arrays[next++].slice().buffer) }));
      return [name, { ...map, levels }];
    };
    return { ...value, maps: Object.fromEntries(value.maps.map(filled)) };
  }

  /**
   * What `matgraph shader` writes, with the present settings as its defaults.
   * @param {Types.Target} target
   * @param {Types.ShaderOptions} [options]
   * @returns {Types.Shader}
   */
  shader(target, options = {}) {
    const { value, arrays } = call(this, "shader", { ...options, target });
    return { text: value.text, notes: value.notes, buffers: arrays[0]?.slice() ?? null };
  }

  /** @returns {string} The graph's file, as `matgraph fmt` writes it. What has been set is not part of it. */
  text() {
    return call(this, "text").value;
  }

  /** Frees the graph's memory now, rather than when it is garbage collected. */
  dispose() {
    const place = opened.get(this);
    place?.engine.close(place.handle);
  }
}
