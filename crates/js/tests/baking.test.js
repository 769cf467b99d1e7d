// Pictures, texture sets and shaders in Node.js, against the program's files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Graph } from "matgraph";
import { assertClose, baked, FOLDER, PLANE, run, VOLUME } from "./program.js";

test("the manual's examples run", () => {
  const examples = [...readFileSync("javascript.md", "utf8").matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
  const input = `${examples.join("\n")}\nconsole.log("ended");`;
  assert.ok(examples.length > 0);
  assert.equal(execFileSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8" }), "ended\n");
});

test("a texture set, with a fallback normal and mipmaps", async () => {
  const { maps, opaque } = (await Graph.load(PLANE)).bake([40, 16], { preset: "unreal", mipmaps: true });
  assert.ok(opaque && maps.albedo.srgb && !maps.normal.srgb && maps.height.levels[0].data instanceof Float32Array);
  for (const name of ["albedo", "orm", "normal"]) {
    assertClose(maps[name].levels[0].data, baked(PLANE, name, "--size", "40x16", "--preset", "unreal"), 1);
    assert.deepEqual(
      maps[name].levels.map(({ data }) => data.length / 4),
      [640, 160, 40, 10, 2, 1],
    );
  }
});

test("a picture of a slice", async () => {
  const picture = (await Graph.load(VOLUME)).image([24, 16], { output: "height", slice: ["y", 3], bounds: [0, 0, 2, 1] });
  const expected = baked(VOLUME, "height", "--size", "24x16", "--slice", "y=3", "--bounds", "0,0,2,1", "--depth", 8);
  assert.deepEqual([picture.width, picture.height, picture.channels], [24, 16, 1]);
  const reds = expected.filter((_, index) => index % 4 === 0);
  assertClose(picture.data.map((value) => 255 * value), reds, 0.51);
});

test("shaders and the graph's text", async () => {
  const graph = await Graph.load(PLANE);
  graph.seed = 5;
  for (const target of /** @type {const} */ (["wgsl", "godot", "three"])) {
    run(["shader", PLANE, "--target", target, "--seed", 5, "-o", `${FOLDER}/shader`]);
    assert.deepEqual(graph.shader(target), { text: readFileSync(`${FOLDER}/shader`, "utf8"), notes: [], buffers: null });
  }
  run(["fmt", PLANE]);
  assert.equal(graph.text(), readFileSync(PLANE, "utf8"));
});
