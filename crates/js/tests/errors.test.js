// Bad input throws, says where, and changes nothing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { Graph, GraphError } from "matgraph";
import { createMaterial } from "matgraph/three";
import { PLANE } from "./program.js";

const output = "height";

/** @type {[(graph: any) => unknown, Function, RegExp][]} */
const MISTAKES = [
  [(graph) => graph.sample([0, 0]), RangeError, /height, albedo/],
  [(graph) => graph.sample([0, 0], { output: "hieght" }), GraphError, /`height`/],
  [(graph) => graph.sample([0, 0], { output, gradients: true }), RangeError, /no option `gradients`/],
  [(graph) => graph.sample([0, 0, 0], { output }), RangeError, /not whole points/],
  [(graph) => graph.sample([[0, 0]], { output }), TypeError, /flat list/],
  [(graph) => graph.sample([0, 0, NaN, 0], { output }), RangeError, /point 1/],
  [(graph) => graph.sample([0, 0], { output, out: new Float32Array(2) }), RangeError, /hold 1/],
  [(graph) => graph.grid(-1, { output }), RangeError, /`size`/],
  [(graph) => graph.grid(undefined, { output }), RangeError, /`size` must be given/],
  [(graph) => graph.grid(2 ** 31 - 1, { output }), RangeError, /1024 MiB/],
  [(graph) => graph.grid(65536, { output }), RangeError, /1024 MiB/],
  [(graph) => graph.grid(4, { output, bounds: [0, 0, Infinity, 1] }), RangeError, /finite/],
  [(graph) => graph.chunk([0, 0], 1, 0, { output }), RangeError, /`cells`/],
  [(graph) => graph.image(16384, { output: "albedo" }), RangeError, /1024 MiB/],
  [(graph) => graph.bake(16384, { mipmaps: true }), RangeError, /1024 MiB/],
  [(graph) => graph.bake(4, { preset: "blender" }), RangeError, /gltf/],
  [(graph) => graph.shader("cobol"), RangeError, /wgsl/],
  [(graph) => graph.setParameters({ size: 2, pant: 1 }), RangeError, /`paint`/],
  [(graph) => graph.setParameters({ size: NaN }), RangeError, /`size`/],
  [(graph) => graph.setVariant("fin"), GraphError, /`fine`/],
  [(graph) => (graph.seed = 0.5), RangeError, /`seed`/],
  [() => new Graph().seed, TypeError, /Graph.load/],
];

for (const [mistake, kind, words] of MISTAKES) {
  test(String(mistake), async () => {
    const graph = await Graph.load(PLANE);
    const before = graph.grid(4, { output });
    assert.throws(() => mistake(graph), { name: kind.name, message: words });
    assert.deepEqual(graph.grid(4, { output }), before);
  });
}

test("a problem has its place", async () => {
  const error = await Graph.from('{ "matgraph": 2, "outputs": {},\n"nodes": { "a": { "type": "fractl" } } }').catch((it) => it);
  assert.ok(error instanceof GraphError);
  assert.deepEqual([error.problems[0].line, error.problems[0].path], [2, ["nodes", "a", "type"]]);
  await assert.rejects(Graph.from("[".repeat(100_000)), GraphError);
  await assert.rejects(Graph.load("missing.json"), /missing.json/);
});

test("a missing or damaged file is told of its node, and none is a warning", async () => {
  const showing = (/** @type {string} */ file) => ({
    matgraph: 2,
    nodes: { photo: { type: "image", file } },
    outputs: { albedo: "@photo" },
  });
  await assert.rejects(Graph.from(showing("a.png")), /node `photo`.*not in `files`/);
  await assert.rejects(Graph.from(showing("a.png"), { files: { "a.png": "junk" } }), /node `photo`.*damaged/);
  assert.equal((await Graph.from(showing(""))).warnings()[0].node, "photo");
});

test("a disposed graph throws", async () => {
  const graph = await Graph.load(PLANE);
  graph.dispose();
  graph.dispose();
  assert.throws(() => graph.grid(4, { output }), /disposed/);
});

test("running out of memory throws, and graphs then load again", () => {
  const input = `
    import { Graph } from "matgraph";
    const nodes = { grain: { type: "value_noise" }, soft: { type: "blur", source: "@grain" } };
    const load = (resolution) => Graph.from({ matgraph: 2, nodes, outputs: { height: "@soft" } }, { resolution });
    await load(16384).then((graph) => graph.grid(2)).catch((error) => console.log(error.message));
    console.log((await load(16)).grid(2).length);`;
  // 128 MiB, so that it runs out soon.
  const flags = ["--wasm-max-mem-pages=2048", "--input-type=module"];
  assert.match(execFileSync(process.execPath, flags, { input, encoding: "utf8" }), /lack of memory.*\n4\n$/);
});

test("a graph cannot make its reader ask another site", async () => {
  /** @type {string[]} */
  const asked = [];
  /** @param {() => string} body */
  const serve = async (body) => {
    const server = createServer((request, response) => {
      asked.push(`${request.headers.host}${request.url}`);
      response.writeHead(request.url === "/graph.json" ? 200 : 404, { connection: "close" }).end(body());
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
    server.unref();
    return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  };
  const other = await serve(() => "");
  const imports = { a: `http://${other}/a.json`, b: `//${other}/b.json`, c: `\\\\${other}\\c.json` };
  const own = await serve(() => JSON.stringify({ matgraph: 2, imports, nodes: {}, outputs: {} }));
  await assert.rejects(Graph.load(`http://${own}/graph.json`), GraphError);
  assert.ok(asked.length > 0 && asked.every((address) => address.startsWith(`${own}/`)), String(asked));
});

test("a graph's text stays text in its material", async () => {
  const text = '`${globalThis.ran = 1}`*/\n\u2028export default class X {}; globalThis.ran = 1; //"\nlet buffers = null;$&';
  const entries = JSON.parse(readFileSync(PLANE, "utf8"));
  const parameters = { ...entries.parameters, [text]: { default: 0.25, note: text } };
  const nodes = { ...entries.nodes, [text]: { type: "value_noise", frequency: `$${text}`, note: text } };
  const outputs = { ...entries.outputs, roughness: `@${text}` };
  const material = createMaterial(await Graph.from({ ...entries, name: text, note: text, parameters, nodes, outputs }));
  assert.equal(material.parameters[text], 0.25);
  assert.ok(!("ran" in globalThis));
});
