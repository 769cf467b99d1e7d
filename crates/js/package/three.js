// A graph as a three.js material, made at run time.

import { DataTexture, MeshDepthMaterial, MeshStandardMaterial, NearestFilter, TextureLoader, Vector3 } from "three";
import { call } from "./graph.js";

/** @import { Graph } from "./graph.js" */
/** @import { Controls } from "./types.js" */

/**
 * The material that `matgraph shader --target three` exports.
 * @typedef {MeshStandardMaterial & Controls & {
 *   repeat: Vector3,
 *   offset: Vector3,
 *   createDepthMaterial(): MeshDepthMaterial,
 * }} GraphMaterial
 */

const IMPORTS = { MeshDepthMaterial, MeshStandardMaterial, NearestFilter, TextureLoader, Vector3 };

/**
 * What turns the exported module into a function's body. A graph's own text never starts a line there.
 * @type {[RegExp, string][]}
 */
const REWRITES = [
  [/\nimport (\{.*\}) from "three";/, "\nconst $1 = imports;"],
  [/\nlet buffers = null;/, "\nlet buffers = texture;"],
  [/\nexport async function loadBuffers\(.*/, "\nasync function loadBuffers(url) {"],
  [/\nexport default class /, "\nreturn class "],
];

/**
 * A `MeshStandardMaterial` that evaluates the graph for each pixel. It starts with the graph's
 * present settings, and from then on has its own.
 * @param {Graph} graph
 * @param {Partial<GraphMaterial>} [values] Any of its properties.
 * @returns {GraphMaterial}
 */
export function createMaterial(graph, values) {
  const { value, arrays } = call(graph, "live shader", { target: "three" });
  if (value.too_costly) throw new RangeError(`${value.notes[0]}; bake the graph instead`);
  const texture = value.buffers && new DataTexture(arrays[0].slice(), value.buffers.width, value.buffers.height);
  const body = REWRITES.reduce((text, [from, to]) => text.replace(from, to), value.text);
  const Material = new Function("imports", "texture", `"use strict";\n${body}`)(IMPORTS, texture);
  const material = new Material(values);
  if (texture) {
    texture.needsUpdate = true;
    material.addEventListener("dispose", () => texture.dispose());
  }
  return material;
}
