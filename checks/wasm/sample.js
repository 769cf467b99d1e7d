// Writes a graph's samples as raw floats, through the C interface: node sample.js MODULE GRAPH

import { readFile } from "node:fs/promises";

const [module, graphFile] = await Promise.all(process.argv.slice(2).map((path) => readFile(path)));
const instance = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(module)));
const api = /** @type {Record<string, (...values: number[]) => number>} */ (instance.exports);
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);

/** Pages that the module did not ask for are never touched by its allocator. */
const reserve = (/** @type {number} */ bytes) => memory.grow(Math.ceil(bytes / 65536)) * 65536;

function check(/** @type {number} */ status) {
  if (status === 0) return;
  const start = api.matgraph_last_error();
  const bytes = new Uint8Array(memory.buffer, start);
  throw new Error(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
}

const place = reserve(64);

/** The first word of what a call puts at its last argument. */
function result(/** @type {string} */ name, /** @type {number[]} */ ...values) {
  check(api[name](...values, place));
  return new Uint32Array(memory.buffer, place)[0];
}

const text = reserve(graphFile.length);
new Uint8Array(memory.buffer, text).set(graphFile);
const graph = result("matgraph_graph_load", text, graphFile.length);
const dimensions = result("matgraph_graph_info", graph);
const sampler = result("matgraph_sampler_new", graph, 0, 0, 0);
const channels = result("matgraph_sampler_channels", sampler);
check(api.matgraph_sampler_set_seed(sampler, 7));
check(api.matgraph_sampler_set_time(sampler, 0.7));

const count = 41 * 41;
const floats = count * channels;
const [grid, points, results] = [256, 4 * count * dimensions, 8 * floats].map(reserve);
new Int32Array(memory.buffer, place).set([-1, 2]);
check(api.matgraph_grid_chunk(place, 2, 0.5, 40, grid));
check(api.matgraph_sample_grid(sampler, grid, results, floats));

new Float32Array(memory.buffer, points).set(Array.from({ length: count * dimensions }, (_, at) => ((at * 389) % 1021) / 512));
check(api.matgraph_sample_points(sampler, points, dimensions, count, results + 4 * floats, floats));
process.stdout.write(new Uint8Array(memory.buffer, results, 8 * floats));
