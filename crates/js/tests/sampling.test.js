// Exact samples in Node.js, against `matgraph eval`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Graph } from "matgraph";
import { assertClose, assertPromise, evaluate, resolution, scattered } from "./program.js";
import { EXAMPLES, FOLDER, LINKED, PLANE, VOLUME } from "./program.js";

const points = scattered(2);

test("the gallery is there", () => assert.ok(EXAMPLES.includes("examples/terrain.matgraph.json")));

for (const path of [...EXAMPLES, LINKED]) {
  test(`${path} keeps the promise between back ends`, async () => {
    const graph = await Graph.load(path, { resolution });
    const points = scattered(graph.dimensions, 2000);
    assert.notDeepEqual(graph.outputs, {});
    for (const output of Object.keys(graph.outputs)) {
      await assertPromise(path, points, output, async (asked) =>
        (asked === path ? graph : await Graph.load(asked, { resolution })).sample(points.flat(), { output }),
      );
    }
  });
}

test("settings", async () => {
  const graph = await Graph.load(PLANE);
  const plain = graph.sample(points.flat(), { output: "albedo" });
  graph.setVariant("fine");
  graph.setParameters({ paint: "#ff8800" });
  Object.assign(graph, { seed: 4e9, time: 1.5 });
  const flags = ["--variant", "fine", "--set", "paint=#ff8800", "--seed", 4e9, "--time", 1.5];
  assertClose(graph.sample(points.flat(), { output: "albedo" }), evaluate(PLANE, "albedo", points, ...flags), 1e-5);
  assert.deepEqual([graph.parameters.size, graph.variants, graph.seed, graph.time], [9, ["fine"], 4e9, 1.5]);
  graph.setVariant(null);
  Object.assign(graph, { seed: 0, time: 0 });
  assert.deepEqual(graph.sample(points.flat(), { output: "albedo" }), plain);
});

test("gradients in a volume, from part of an array into another", async () => {
  const [graph, points] = [await Graph.load(VOLUME), scattered(3)];
  const [given, out] = [new Float32Array([9, ...points.flat()]).subarray(1), new Float32Array(points.length * 12)];
  assert.equal(graph.sample(given, { output: "albedo", gradient: true, out }), out);
  assertClose(out, evaluate(VOLUME, "albedo", points, "--gradient"), 1e-4);
  assert.equal(graph.sample([], { output: "albedo" }).length, 0);
});

test("64-bit points", async () => {
  const far = points.map(([x, y]) => [x + 1e9, y - 1e9]);
  const heights = (await Graph.load(PLANE)).sample(new Float64Array(far.flat()), { output: "height" });
  assertClose(heights, evaluate(PLANE, "height", far), 1e-4);
  assert.equal(new Set(heights).size, far.length);
});

test("a grid has x fastest", async () => {
  const options = { output: "albedo", bounds: [0, 1, 2, 4, 4, 4], corners: true };
  const places = Array.from({ length: 60 }, (_, at) => [at % 5, 1 + (Math.floor(at / 5) % 4), 2 + Math.floor(at / 20)]);
  assertClose((await Graph.load(VOLUME)).grid([5, 4, 3], options), evaluate(VOLUME, "albedo", places), 1e-5);
});

test("far chunks meet, and are bounded", async () => {
  const [graph, far, output] = [await Graph.load(PLANE), 8e7, "height"];
  const [upper, lower] = [-1, 0].map((y) => graph.chunk([far, y], 0.125, 16, { output }));
  assert.deepEqual(upper.slice(-17), lower.slice(0, 17));
  const top = Array.from({ length: 17 }, (_, column) => [far / 8 + column / 128, -0.125]);
  assertClose(upper.slice(0, 17), evaluate(PLANE, output, top), 1e-4);
  const [[floor, ceiling]] = graph.bounds([far / 8, -0.125, far / 8 + 0.125, 0], { output });
  assert.ok(floor <= Math.min(...upper) && Math.max(...upper) <= ceiling && ceiling < floor + 0.9);
});

test("files from memory", async () => {
  const names = ["./art #1/library.matgraph.json", "art #1/photo.png"];
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(`${FOLDER}/${name}`)]));
  const graph = await Graph.from(readFileSync(LINKED), { files });
  assertClose(graph.sample(points.flat(), { output: "albedo" }), evaluate(LINKED, "albedo", points), 1e-5);
});
