// Runs in Chromium.

import { Graph } from "matgraph";
import { createMaterial } from "matgraph/three";
import * as THREE from "three";

const renderer = new THREE.WebGLRenderer();

/** @param {{ path: string, resolution: number, output: string, points: number[] }} job */
export async function sample({ path, resolution, output, points }) {
  return [...(await Graph.load(path, { resolution })).sample(points, { output })];
}

/**
 * The RGBA of a square with the graph's live material, from its top left: its albedo, unless it is lit.
 * `parameters` are set after the material's first use.
 * @param {{ path: string, resolution: number, size: number, parameters?: object, isLit?: boolean }} job
 */
export async function draw({ path, resolution, size, parameters, isLit }) {
  const material = createMaterial(await Graph.load(path, { resolution }), { time: 0, displace: false });
  const compile = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader) => {
    compile(shader, renderer);
    if (!isLit) shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", "gl_FragColor = diffuseColor;");
  };
  const square = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
  const scene = new THREE.Scene().add(square, new THREE.AmbientLight("white", Math.PI));
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
  renderer.setSize(size, size);
  renderer.render(scene, camera);
  Object.assign(material.parameters, parameters);
  renderer.render(scene, camera);
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(size, size).getContext("2d"));
  canvas.drawImage(renderer.domElement, 0, 0);
  material.dispose();
  return [...canvas.getImageData(0, 0, size, size).data];
}
