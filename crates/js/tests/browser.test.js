// The installed package in Chromium, with no bundler.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { Graph } from "matgraph";
import { chromium } from "playwright-core";
import { assertClose, assertPromise, baked, EXAMPLES, LINKED, PLANE, resolution, scattered } from "./program.js";

const imports = {
  matgraph: "/node_modules/matgraph/index.js",
  "matgraph/three": "/node_modules/matgraph/three.js",
  three: "/node_modules/three/build/three.module.js",
};
const BLANK = `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`;

// SwiftShader draws the same on every machine, with or without a GPU.
const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
after(() => browser.close());
const page = await browser.newPage();

/** @type {string[][]} */
const [errors, fetched] = [[], []];
page.on("pageerror", (error) => errors.push(String(error)));
page.on("console", (message) => {
  if (message.type() === "error" || /INVALID_/.test(message.text())) errors.push(message.text());
});
// No request leaves the browser.
await page.route("http://localhost/**", (route) => {
  const path = decodeURIComponent(new URL(route.request().url()).pathname).slice(1);
  fetched.push(path);
  if (!path) return route.fulfill({ contentType: "text/html", body: BLANK });
  return route.fulfill(existsSync(path) ? { path } : { status: 404 });
});
await page.goto("http://localhost/");

/**
 * @param {"sample" | "draw"} name
 * @param {object} job
 */
async function inPage(name, job) {
  const given = { module: "/tests/page.js", name, job: { resolution, ...job } };
  const result = await page.evaluate(async ({ module, name, job }) => (await import(module))[name](job), given);
  assert.deepEqual(errors.splice(0), []);
  return result;
}

test("the live material draws the albedo and follows its parameters, from the small module", async () => {
  const expected = baked(PLANE, "albedo", "--size", 64, "--set", "size=2", "--set", "paint=1,0.5,0.25");
  assertClose(await inPage("draw", { path: PLANE, size: 64, parameters: { size: 2, paint: [1, 0.5, 0.25] } }), expected, 2);
  assert.deepEqual(fetched.filter((path) => path.endsWith(".wasm")), ["node_modules/matgraph/matgraph.wasm"]);
});

test("the live material draws an imported image", async () => {
  assertClose(await inPage("draw", { path: LINKED, size: 128 }), baked(LINKED, "albedo", "--size", 128), 8, 0.01);
});

test("the live material lights a whole example, whose parameter changes it", async () => {
  const job = { path: "examples/bricks.matgraph.json", size: 48, isLit: true };
  const fresh = await inPage("draw", { ...job, parameters: { wear: 0 } });
  assert.ok(new Set(fresh).size > 30);
  assert.notDeepEqual(await inPage("draw", { ...job, parameters: { wear: 1 } }), fresh);
});

for (const path of EXAMPLES) {
  test(`${path} keeps the promise between back ends in Chromium`, async () => {
    const graph = await Graph.load(path);
    const [points, [output]] = [scattered(graph.dimensions, 2000), Object.keys(graph.outputs)];
    await assertPromise(path, points, output, (path) => inPage("sample", { path, output, points: points.flat() }));
  });
}
