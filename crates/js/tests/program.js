// The `matgraph` program, which is the tests' reference, and the graphs that they share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";

export const EXAMPLES = readdirSync("examples")
  .filter((name) => name.endsWith(".matgraph.json"))
  .map((name) => `examples/${name}`);

/** Filters are slow at their usual resolution. */
export const resolution = 64;

/** Each test file has a process of its own. */
export const FOLDER = `scratch-${process.pid}`;
mkdirSync(FOLDER);

/**
 * @param {(string | number)[]} words
 * @param {string} input
 */
export function run(words, input = "") {
  return execFileSync(String(process.env.MATGRAPH), words.map(String), { input, encoding: "utf8", stdio: "pipe" });
}

/**
 * @param {string} path
 * @param {string} output
 * @param {number[][]} points
 * @param {(string | number)[]} flags
 */
export function evaluate(path, output, points, ...flags) {
  const input = points.map((point) => `${point.join(" ")}\n`).join("");
  const text = run(["eval", path, "--output", output, "--backend", "cpu", "--resolution", resolution, ...flags], input);
  return Float32Array.from(text.trim().split(/\s+/), Number);
}

/**
 * One map of the program's bake, as RGBA.
 * @param {string} path
 * @param {string} map
 * @param {(string | number)[]} flags
 */
export function baked(path, map, ...flags) {
  run(["bake", path, "--out", FOLDER, "--backend", "cpu", ...flags]);
  return PNG.sync.read(readFileSync(`${FOLDER}/${path.split("/").at(-1)?.split(".")[0]}_${map}.png`)).data;
}

/**
 * Points all over a square or a cube about the origin, by the R3 sequence.
 * @param {number} axes
 */
export function scattered(axes, count = 200) {
  const steps = [0.8191725133961645, 0.6710436067037893, 0.5497004779019703].slice(0, axes);
  return Array.from({ length: count }, (_, index) => steps.map((step) => 2 * ((0.37 + index * step) % 1) - 1));
}

/**
 * @param {ArrayLike<number>} actual
 * @param {ArrayLike<number>} expected
 * @param {number} tolerance
 * @param {number} share Of the values that may miss it.
 */
export function assertClose(actual, expected, tolerance, share = 0) {
  assert.ok(expected.length > 0);
  assert.equal(actual.length, expected.length);
  const errors = Array.from(actual, (value, index) => Math.abs(value - expected[index]));
  const misses = errors.filter((error) => !(error <= tolerance));
  assert.ok(misses.length <= share * errors.length, `${misses.length} of ${errors.length} are off, as by ${misses[0]}`);
}

/**
 * Holds a graph's samples to the promise between back ends: 99.9% within 1/1024 of the range.
 *
 * The program fuses multiplies and adds, which WebAssembly cannot, and an `erosion` magnifies that
 * last bit. A graph with one keeps the promise with it muted, and otherwise in the mean.
 * @param {string} path
 * @param {number[][]} points
 * @param {string} output
 * @param {(path: string) => Promise<ArrayLike<number>>} sample
 */
export async function assertPromise(path, points, output, sample) {
  const [actual, expected] = [await sample(path), evaluate(path, output, points)];
  const tolerance = (Math.max(1, ...expected) - Math.min(0, ...expected)) / 1024;
  let isEroded = false;
  const muted = JSON.parse(readFileSync(path, "utf8"), (_, node) => {
    if (node?.type !== "erosion" || node.muted) return node;
    isEroded = true;
    return { ...node, muted: true };
  });
  if (!isEroded) return assertClose(actual, expected, tolerance, 0.001);
  const error = expected.reduce((sum, value, index) => sum + Math.abs(value - actual[index]), 0) / expected.length;
  assert.ok(error <= tolerance, `the mean error of ${output} is ${error}`);
  // Beside the graph, so that the files which it names are found.
  const copy = `${path}.${process.pid}.json`;
  writeFileSync(copy, JSON.stringify(muted));
  await assertPromise(copy, points, output, sample);
}

/**
 * Saves a graph, and gives its path.
 * @param {string} name
 * @param {object} entries
 */
export function save(name, entries) {
  const path = `${FOLDER}/${name}.matgraph.json`;
  writeFileSync(path, JSON.stringify({ matgraph: 2, ...entries }, null, 1));
  return path;
}

const HILLS = {
  parameters: { size: { default: 3 }, paint: { default: "#c0e0f0" } },
  variants: { fine: { size: 9 } },
  nodes: {
    grain: { type: "gradient_noise", frequency: "$size", speed: 1 },
    hills: { type: "fractal", source: "@grain", octaves: 3 },
    tint: { type: "math", op: "multiply", a: "@hills", b: "$paint" },
  },
  outputs: { height: "@hills", albedo: "@tint" },
};
export const PLANE = save("plane", { ...HILLS, domain: "plane" });
export const VOLUME = save("volume", { ...HILLS, domain: "volume" });

mkdirSync(`${FOLDER}/art #1`);
const picture = new PNG({ width: 8, height: 8 });
picture.data.forEach((_, index) => (picture.data[index] = index % 4 === 3 ? 255 : (index * 37) % 256));
writeFileSync(`${FOLDER}/art #1/photo.png`, PNG.sync.write(picture));
save("art #1/library", { nodes: { photo: { type: "image", file: "photo.png" } }, outputs: { color: "@photo" } });

/** It has an import, which has an image, and it has text and a filter of the standard library. */
export const LINKED = save("linked", {
  imports: { art: "art #1/library.matgraph.json" },
  nodes: { photo: { type: "art" }, word: { type: "text" }, fine: { type: "std.high_pass", source: "@word" } },
  outputs: { albedo: "@photo", lettering: "@fine" },
});
